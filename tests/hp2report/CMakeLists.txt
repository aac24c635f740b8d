find_package(nlohmann_json REQUIRED)

add_library(hp2report_test_support STATIC support/exercise.cpp support/logs.cpp)
target_link_libraries(hp2report_test_support PUBLIC hp2report_core hp2report_page)
target_compile_options(hp2report_test_support PRIVATE -O0)

dragnet_add_test(hp2report
  SOURCES cells_test.cpp compare_test.cpp corpus_test.cpp export_test.cpp ghc_test.cpp leak_test.cpp
          parallel_test.cpp reader_test.cpp summary_test.cpp tape_test.cpp
  LIBRARIES hp2report_test_support nlohmann_json::nlohmann_json)
add_dependencies(test-hp2report hp2report)
set_target_properties(test-hp2report hp2report_test_support PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# scripts/fuzz builds and runs these.
if(DRAGNET_SANITIZE MATCHES fuzzer-no-link)
  foreach(name any_file events)
    add_executable(fuzz-report-${name} fuzz/${name}.cpp)
    target_link_libraries(fuzz-report-${name} PRIVATE hp2report_test_support)
    target_link_options(fuzz-report-${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
