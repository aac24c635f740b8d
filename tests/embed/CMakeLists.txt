# Strict C99, which is also the test that the header is.
add_executable(embed-churn churn.c)
target_link_libraries(embed-churn PRIVATE dragnet::embed)
target_compile_options(embed-churn PRIVATE -std=c99 -pedantic-errors)

find_package(nlohmann_json REQUIRED)
dragnet_add_test(embed
  SOURCES api_test.cpp lua_test.cpp oracle_test.cpp profile.cpp survival_test.cpp
  LIBRARIES dragnet::embed nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(test-embed PRIVATE DRAGNET_LIBRARY="$<TARGET_FILE:dragnet_embed>")
set_target_properties(test-embed PROPERTIES UNITY_BUILD ON)
add_dependencies(test-embed embed-churn hp2report)
if(TARGET dragnet-lua)
  add_dependencies(test-embed dragnet-lua)
endif()

if(DRAGNET_SANITIZE MATCHES fuzzer-no-link)
  add_executable(fuzz-flags fuzz_flags.cpp ${PROJECT_SOURCE_DIR}/embed/host_flags.cpp)
  target_link_libraries(fuzz-flags PRIVATE dragnet_rts)
  target_link_options(fuzz-flags PRIVATE -fsanitize=fuzzer)
endif()
