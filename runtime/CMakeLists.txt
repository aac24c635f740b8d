find_package(Boost REQUIRED COMPONENTS context)
pkg_check_modules(dragnet_jemalloc REQUIRED IMPORTED_TARGET GLOBAL jemalloc)

# One source, built with and without the profiling header.
function(dragnet_add_runtime name profiling)
  add_library(dragnet_${name} STATIC
    run.cpp
    eval/backtrace.cpp
    eval/snapshot.cpp
    eval/stack_chunks.cpp
    eval/thunks.cpp
    heap/accounts.cpp
    heap/allocate.cpp
    heap/counts.cpp
    heap/pass.cpp
    heap/slabs.cpp
    profile/cells.cpp
    profile/census.cpp
    profile/control.cpp
    profile/ending.cpp
    profile/names.cpp
    profile/sites.cpp
    profile/statistics.cpp
    profile/timer.cpp
    profile/trace.cpp
    threads/context.cpp
    threads/fiber.cpp
    threads/futures.cpp
    threads/guests.cpp
    threads/scheduler.cpp
    threads/sparks.cpp
    threads/waiters.cpp
    threads/world.cpp
    threads/write_lock.cpp)
  add_library(dragnet::${name} ALIAS dragnet_${name})
  set_target_properties(dragnet_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  # Packing two fields into one store puts a trip through a vector register on each slow path.
  target_compile_options(dragnet_${name} PRIVATE -fno-tree-slp-vectorize)
  target_compile_features(dragnet_${name} PUBLIC cxx_std_20)
  target_compile_definitions(dragnet_${name}
    PUBLIC DRAGNET_PROFILING=${profiling} PRIVATE DRAGNET_VERSION="${PROJECT_VERSION}")
  target_include_directories(dragnet_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(dragnet_${name}
    PRIVATE dragnet_rts absl::flat_hash_set absl::strings Boost::context Threads::Threads)
  # A sanitizer brings its own malloc.
  if(NOT DRAGNET_SANITIZE)
    target_link_libraries(dragnet_${name} PRIVATE PkgConfig::dragnet_jemalloc)
  endif()
endfunction()

dragnet_add_runtime(runtime 1)
dragnet_add_runtime(runtime_plain 0)
