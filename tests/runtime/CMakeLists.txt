find_package(nlohmann_json REQUIRED)

function(dragnet_add_test_program name runtime)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE dragnet::${runtime} dragnet_rts)
  target_compile_options(${name} PRIVATE -O0)
endfunction()

set(random_program oracle/history.cpp oracle/random_program.cpp)
dragnet_add_test_program(random-program runtime ${random_program})
dragnet_add_test_program(random-program-plain runtime_plain ${random_program})
dragnet_add_test_program(centres runtime programs/centres.cpp)
dragnet_add_test_program(scenario runtime programs/scenarios.cpp)
set_target_properties(scenario PROPERTIES ENABLE_EXPORTS ON)
target_compile_options(scenario PRIVATE -O1)  # unoptimised frames are twenty times the size

add_library(scenario-plugin MODULE programs/plugin.cpp)
target_include_directories(scenario-plugin PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(scenario-plugin PRIVATE DRAGNET_PROFILING=1)

dragnet_add_test(runtime
  SOURCES oracle/oracle_test.cpp format_test.cpp process_test.cpp profile_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(test-runtime random-program random-program-plain centres scenario scenario-plugin)
target_compile_definitions(test-runtime PRIVATE DRAGNET_PLUGIN="$<TARGET_FILE:scenario-plugin>")
if(DRAGNET_SANITIZE)
  target_compile_definitions(test-runtime PRIVATE DRAGNET_SANITIZED)
endif()
if(DRAGNET_EXAMPLES)
  target_compile_definitions(test-runtime PRIVATE DRAGNET_HAS_EXAMPLES)
endif()

dragnet_add_test(runtime-language OWN_MAIN
  SOURCES language/main.cpp language/biography_test.cpp language/lazy_test.cpp
          language/library_test.cpp language/parallel_test.cpp language/snapshot_test.cpp
  LIBRARIES dragnet::runtime)
add_dependencies(test-runtime test-runtime-language)
