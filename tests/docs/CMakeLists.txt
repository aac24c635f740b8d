# The program that opens the runtime's guide.
set(guide ${PROJECT_SOURCE_DIR}/docs/runtime.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} text)
string(REGEX MATCH "```cpp\n([^`]*)```" _ "${text}")
file(CONFIGURE OUTPUT guide.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_executable(runtime-guide ${CMAKE_CURRENT_BINARY_DIR}/guide.cpp)
target_link_libraries(runtime-guide PRIVATE dragnet::runtime)

dragnet_add_test(docs SOURCES docs_test.cpp)
