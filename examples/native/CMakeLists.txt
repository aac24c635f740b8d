add_executable(word-index word_index.cpp)
target_include_directories(word-index PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(word-index PRIVATE -g)
