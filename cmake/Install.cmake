# The libraries, their headers, and the files by which CMake and pkg-config find them. The commands
# install themselves. Every path is relative, so an installed tree can be moved.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dragnet)
set(generated ${PROJECT_BINARY_DIR}/package)

# Two export sets, so that a C program needs none of the closure runtime's dependencies.
function(dragnet_export export_set)
  foreach(name IN LISTS ARGN)
    set_target_properties(dragnet_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS dragnet_${name} EXPORT dragnet-${export_set})
  endforeach()
  install(EXPORT dragnet-${export_set} NAMESPACE dragnet:: DESTINATION ${config_folder})
endfunction()
dragnet_export(embed embed)
dragnet_export(closures runtime runtime_plain rts profiler format)

write_basic_package_version_file(${generated}/dragnet-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES cmake/dragnet-config.cmake ${generated}/dragnet-config-version.cmake
  DESTINATION ${config_folder})

file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(dragnet_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 pc "" "REQUIRES;CFLAGS;LIBS" "")
  configure_file(cmake/dragnet.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(requires "absl_flat_hash_map absl_flat_hash_set absl_strings fmt jemalloc libzstd")
set(libraries "-ldragnet_rts -ldragnet_profiler -lboost_context -pthread")
dragnet_pkg_config(dragnet "Dragnet's C API, to profile any heap" LIBS -ldragnet)
dragnet_pkg_config(dragnet-runtime "Dragnet's closure runtime, with profiling"
  REQUIRES ${requires} CFLAGS -DDRAGNET_PROFILING=1 LIBS "-ldragnet_runtime ${libraries}")
dragnet_pkg_config(dragnet-runtime-plain "Dragnet's closure runtime, without profiling headers"
  REQUIRES ${requires} CFLAGS -DDRAGNET_PROFILING=0 LIBS "-ldragnet_runtime_plain ${libraries}")

install(DIRECTORY include/dragnet TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
