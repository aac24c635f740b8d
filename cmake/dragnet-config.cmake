# find_package(dragnet [COMPONENTS embed runtime runtime_plain]) makes dragnet::COMPONENT.
# With no components it makes all that the project's languages can use.
include(CMakeFindDependencyMacro)

include("${CMAKE_CURRENT_LIST_DIR}/dragnet-embed.cmake")

if(dragnet_FIND_COMPONENTS MATCHES runtime OR
   (CMAKE_CXX_COMPILER_LOADED AND NOT dragnet_FIND_COMPONENTS))
  find_dependency(absl)
  find_dependency(Boost COMPONENTS context)
  find_dependency(fmt)
  find_dependency(PkgConfig)
  find_dependency(Threads)
  pkg_check_modules(dragnet_jemalloc QUIET IMPORTED_TARGET jemalloc)
  pkg_check_modules(dragnet_zstd QUIET IMPORTED_TARGET libzstd)
  if(NOT dragnet_jemalloc_FOUND OR NOT dragnet_zstd_FOUND)
    set(dragnet_NOT_FOUND_MESSAGE "pkg-config must find jemalloc and libzstd")
    set(dragnet_FOUND FALSE)
    return()
  endif()
  include("${CMAKE_CURRENT_LIST_DIR}/dragnet-closures.cmake")
endif()

foreach(dragnet_component IN LISTS dragnet_FIND_COMPONENTS)
  if(dragnet_FIND_REQUIRED_${dragnet_component} AND NOT TARGET dragnet::${dragnet_component})
    set(dragnet_NOT_FOUND_MESSAGE "there is no component ${dragnet_component}")
    set(dragnet_FOUND FALSE)
  endif()
endforeach()
