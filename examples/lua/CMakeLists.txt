pkg_check_modules(dragnet_lua REQUIRED IMPORTED_TARGET lua5.4)

add_executable(dragnet-lua call_tracker.cpp main.cpp)
target_link_libraries(dragnet-lua PRIVATE dragnet::embed PkgConfig::dragnet_lua)
set_target_properties(dragnet-lua PROPERTIES UNITY_BUILD ON)
