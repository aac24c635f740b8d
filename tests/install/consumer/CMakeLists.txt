# A user's project. It takes Dragnet from the git repository DRAGNET_URL if that is given.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

function(describe_project result)
  get_directory_property(compile COMPILE_OPTIONS)
  get_directory_property(link LINK_OPTIONS)
  set(${result} "${compile}|${link}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|\
${CMAKE_CXX_FLAGS_RELEASE}|${CMAKE_CXX_STANDARD}|${CMAKE_RUNTIME_OUTPUT_DIRECTORY}|\
${CMAKE_UNITY_BUILD}|${CMAKE_EXPORT_COMPILE_COMMANDS}|${CPACK_GENERATOR}" PARENT_SCOPE)
endfunction()

describe_project(before)
if(DRAGNET_URL)
  include(FetchContent)
  FetchContent_Declare(dragnet GIT_REPOSITORY ${DRAGNET_URL} GIT_TAG ${DRAGNET_TAG})
  FetchContent_MakeAvailable(dragnet)
else()
  find_package(dragnet 0.1 REQUIRED)
endif()
describe_project(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "Dragnet changed the project's settings from ${before} to ${after}")
endif()
foreach(name aggregate hp2report PkgConfig::jemalloc PkgConfig::zstd)
  if(TARGET ${name})
    message(FATAL_ERROR "Dragnet took the target name ${name}")
  endif()
endforeach()

add_executable(lazy lazy.cpp)
target_link_libraries(lazy PRIVATE dragnet::runtime)

add_executable(lazy-plain lazy.cpp)
target_link_libraries(lazy-plain PRIVATE dragnet::runtime_plain)

add_executable(pool pool.c)
target_link_libraries(pool PRIVATE dragnet::embed)
