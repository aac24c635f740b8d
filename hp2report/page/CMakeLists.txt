find_program(NODE_PROGRAM node REQUIRED)
find_program(NPM_PROGRAM npm REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(PAGE_ZSTD REQUIRED IMPORTED_TARGET libzstd)

# Installs the page's npm packages into the current build folder, and touches npm.stamp there.
function(dragnet_npm_install)
  set(manifest package.json package-lock.json .npmrc)
  list(TRANSFORM manifest PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_custom_command(OUTPUT npm.stamp
    COMMAND ${CMAKE_COMMAND} -E copy ${manifest} .
    COMMAND ${NPM_PROGRAM} ci --prefer-offline --loglevel=error ${ARGN}
    COMMAND ${CMAKE_COMMAND} -E touch npm.stamp
    DEPENDS ${manifest}
    COMMENT "Installing npm packages")
endfunction()

dragnet_npm_install(--omit=dev)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT shell.inc
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js .
  COMMAND ${NODE_PROGRAM} bundle.js ${CMAKE_CURRENT_SOURCE_DIR}/src shell.inc
  DEPENDS npm.stamp bundle.js tsconfig.json ${page_sources}
  COMMENT "Bundling the report page")

add_library(hp2report_page STATIC
  page.cpp
  write/archive.cpp
  write/describe_diff.cpp
  write/describe_heap.cpp
  write/describe_parallel.cpp
  write/describe_run.cpp
  write/describe_stacks.cpp
  write/excerpts.cpp
  write/shell.cpp
  write/thinning.cpp
  shell.inc)
# The JSON header takes longer to compile than all the rest, so it is always compiled once. The
# shell stays apart, so that a change to the TypeScript rebuilds in a second.
set_target_properties(hp2report_page PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(write/shell.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(hp2report_page PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(hp2report_page PRIVATE DRAGNET_VERSION="${PROJECT_VERSION}")
target_link_libraries(hp2report_page
  PUBLIC hp2report_core
  PRIVATE absl::strings nlohmann_json::nlohmann_json PkgConfig::PAGE_ZSTD)
