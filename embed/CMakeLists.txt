# libdragnet: the C API of dragnet/dragnet.h.
add_library(dragnet_embed SHARED api.cpp host_flags.cpp hosted_heap.cpp)
add_library(dragnet::embed ALIAS dragnet_embed)
target_include_directories(dragnet_embed PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(dragnet_embed PRIVATE dragnet_rts Threads::Threads)
target_compile_definitions(dragnet_embed PRIVATE DRAGNET_VERSION="${PROJECT_VERSION}")
target_compile_options(dragnet_embed PRIVATE -fno-semantic-interposition)
target_link_options(dragnet_embed PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections)
set_target_properties(dragnet_embed PROPERTIES
  OUTPUT_NAME dragnet VERSION ${PROJECT_VERSION} SOVERSION 0
  UNITY_BUILD ON LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
