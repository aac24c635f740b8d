# The log format, shared by its writers and by hp2report.
add_library(dragnet_format INTERFACE)
target_include_directories(dragnet_format INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

pkg_check_modules(dragnet_zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

add_library(dragnet_profiler STATIC
  bands.cpp
  catalogue.cpp
  ipe_map.cpp
  ipe_zstd.cpp
  ledger.cpp
  profiler.cpp
  retainer_sets.cpp
  sampler.cpp
  selection.cpp
  stack_tree.cpp
  output/eventlog.cpp
  output/file_writer.cpp
  output/hp_file.cpp
  output/spill.cpp
  output/text.cpp)
target_link_libraries(dragnet_profiler
  PUBLIC dragnet_format absl::flat_hash_map fmt::fmt
  PRIVATE PkgConfig::dragnet_zstd ${CMAKE_DL_LIBS})
# The shared fmt would bring the system's libstdc++ into every program that is profiled by preloading.
target_compile_definitions(dragnet_profiler PRIVATE FMT_HEADER_ONLY DRAGNET_VERSION="${PROJECT_VERSION}")
set_target_properties(dragnet_profiler PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_BATCH_SIZE 0)
# Each stays an object of its own, so that a program which does not call it does not link it.
set_source_files_properties(ipe_zstd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# GHC's flags and time reports, for heaps that have cost centres.
find_package(nlohmann_json REQUIRED)
add_library(dragnet_rts STATIC flags.cpp output/time_report.cpp)
target_link_libraries(dragnet_rts PUBLIC dragnet_profiler
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(dragnet_rts PROPERTIES POSITION_INDEPENDENT_CODE ON)
