# Files are read into one model, which is analysed and then written: base, model, read, analysis,
# write, cli. Each folder uses only those before it.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(REPORT_LIBRARIES REQUIRED IMPORTED_TARGET libutf8proc libzstd zlib)

# One translation unit a folder, whatever the project's setting: the same headers dominate the
# time to compile each file.
function(hp2report_add_folder target folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

add_library(hp2report_core STATIC read/prof_json.cpp write/json.cpp)
hp2report_add_folder(hp2report_core base tape.cpp text.cpp)
hp2report_add_folder(hp2report_core model
  event_spool.cpp grouping.cpp peak_series.cpp playback.cpp view.cpp)
hp2report_add_folder(hp2report_core read
  cell_events.cpp decoders.cpp definitions.cpp event_stream.cpp eventlog.cpp hp.cpp input.cpp
  labels.cpp lines.cpp prof_text.cpp read_profile.cpp samples.cpp schedule_events.cpp)
hp2report_add_folder(hp2report_core analysis
  band_sweep.cpp check.cpp diff.cpp heap.cpp heap_findings.cpp hot_spots.cpp leak.cpp markers.cpp
  parallel.cpp report.cpp run_findings.cpp schedule_sweep.cpp timeline.cpp)
hp2report_add_folder(hp2report_core write
  csv.cpp event_text.cpp events.cpp flame.cpp next_step.cpp output.cpp stacks.cpp summary.cpp
  svg.cpp tables.cpp terminal.cpp trace.cpp)
target_link_libraries(hp2report_core
  PUBLIC dragnet_format fmt::fmt absl::flat_hash_map absl::strings
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::REPORT_LIBRARIES)

add_subdirectory(native)
add_subdirectory(page)

add_executable(hp2report cli/options.cpp)
hp2report_add_folder(hp2report cli commands.cpp console.cpp follow.cpp formats.cpp load.cpp main.cpp)
target_link_libraries(hp2report PRIVATE hp2report_core hp2report_native hp2report_page CLI11::CLI11)
# Optimising the parser fully takes many seconds. With -O0, the linker would give the whole program
# this file's unoptimised copies of std::string's members.
set_source_files_properties(cli/options.cpp PROPERTIES
  COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS DRAGNET_VERSION="${PROJECT_VERSION}")

install(TARGETS hp2report)
install(FILES ${PROJECT_SOURCE_DIR}/man/hp2report.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
