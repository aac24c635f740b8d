pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw)
find_library(DRAGNET_IBERTY iberty REQUIRED)

add_library(hp2report_native STATIC
  call_tree.cpp
  dwarf_calls.cpp
  elf_file.cpp
  findings.cpp
  function_names.cpp
  native.cpp
  native_log.cpp
  plumbing.cpp
  roll_up.cpp
  save_names.cpp
  symboliser.cpp)
target_link_libraries(hp2report_native
  PUBLIC hp2report_core PkgConfig::libdw
  PRIVATE dragnet_profiler ${DRAGNET_IBERTY})
set_target_properties(hp2report_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
