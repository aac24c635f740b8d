find_package(GTest REQUIRED)
include(GoogleTest)

add_library(dragnet_test_support STATIC support/command.cpp support/scratch.cpp)
target_link_libraries(dragnet_test_support PUBLIC dragnet_format GTest::gtest GTest::gmock)
target_compile_definitions(dragnet_test_support PUBLIC
  DRAGNET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DRAGNET_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# dragnet_add_test(NAME SOURCES... LIBRARIES...): a GoogleTest program, labelled NAME for ctest -L.
function(dragnet_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "OWN_MAIN" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${ARG_SOURCES})
  target_link_libraries(test-${name} PRIVATE dragnet_test_support ${ARG_LIBRARIES})
  if(NOT ARG_OWN_MAIN)
    target_link_libraries(test-${name} PRIVATE GTest::gtest_main)
  endif()
  # Optimising assertions takes longer than running them.
  target_compile_options(test-${name} PRIVATE -O0)
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    TEST_PREFIX ${name}. PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

add_subdirectory(profiler)
add_subdirectory(runtime)
if(DRAGNET_TOOLS)
  add_subdirectory(embed)
  add_subdirectory(hp2report)
  add_subdirectory(native)
  add_subdirectory(page)
endif()
if(DRAGNET_TOOLS AND DRAGNET_EXAMPLES)
  add_subdirectory(docs)
endif()
