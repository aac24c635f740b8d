# The log format, shared by its writers and by hp2report.
add_library(dragnet_format INTERFACE)
target_include_directories(dragnet_format INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
