# A preloaded library cannot run beside a sanitizer's allocator.
if(DRAGNET_SANITIZE)
  return()
endif()

# See jemalloc.hpp.
find_library(DRAGNET_JEMALLOC_ARCHIVE libjemalloc_pic.a REQUIRED)
set(renames malloc calloc realloc memalign aligned_alloc posix_memalign valloc free
  malloc_usable_size mallocx rallocx xallocx sallocx dallocx sdallocx)
list(TRANSFORM renames REPLACE ".+" "--redefine-sym=\\0=plain_\\0")
set(plain_jemalloc ${CMAKE_CURRENT_BINARY_DIR}/libplain_jemalloc.a)
add_custom_command(OUTPUT ${plain_jemalloc} DEPENDS ${DRAGNET_JEMALLOC_ARCHIVE}
  COMMAND ${CMAKE_OBJCOPY} --strip-debug ${renames} ${DRAGNET_JEMALLOC_ARCHIVE} ${plain_jemalloc})

add_library(dragnet_preload MODULE
  ${plain_jemalloc}
  hooks/allocate.cpp
  hooks/malloc.cpp
  hooks/new.cpp
  hooks/own_memory.cpp
  hooks/process.cpp
  pages/block_arena.cpp
  pages/memory_view.cpp
  pages/region.cpp
  pages/slots.cpp
  pages/watch.cpp
  session/log_file.cpp
  session/options.cpp
  session/recording.cpp
  session/sampled_heap.cpp
  session/session.cpp
  session/watcher.cpp
  stacks/frames.cpp
  stacks/unwind.cpp)
target_link_libraries(dragnet_preload PRIVATE dragnet_profiler ${plain_jemalloc} Threads::Threads)
target_compile_options(dragnet_preload PRIVATE -fno-plt)
set_target_properties(dragnet_preload PROPERTIES
  OUTPUT_NAME dragnet-preload
  CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD_BATCH_SIZE 0
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# See hooks/own_memory.cpp. GNU ld wraps only the calls that cross from one object to another, so
# the hooks are objects of their own and still reach each other.
set(wraps malloc realloc free _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t
  _ZnwmSt11align_val_t _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t _ZdlPvmSt11align_val_t)
list(TRANSFORM wraps PREPEND "LINKER:--wrap=")
set_source_files_properties(hooks/malloc.cpp hooks/new.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-builtin;-fsemantic-interposition")
# Loading the system's libstdc++ first would break a program that later loads a newer one.
target_link_options(dragnet_preload PRIVATE
  -fuse-ld=bfd -static-libstdc++ -static-libgcc ${wraps}
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--gc-sections LINKER:-z,now LINKER:-z,defs)

install(TARGETS dragnet_preload LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

find_package(CLI11 REQUIRED)
add_executable(dragnet_launcher
  launcher/child.cpp
  launcher/command_line.cpp
  launcher/inspect.cpp
  launcher/logs.cpp
  launcher/main.cpp
  launcher/witness.cpp)
target_link_libraries(dragnet_launcher PRIVATE hp2report_native CLI11::CLI11)
add_dependencies(dragnet_launcher dragnet_preload hp2report)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(dragnet_launcher PRIVATE
  DRAGNET_VERSION="${PROJECT_VERSION}"
  DRAGNET_LIBRARY_FOLDER="${library_folder}"
  DRAGNET_LIBRARY_NAME="$<TARGET_FILE_NAME:dragnet_preload>")
target_compile_options(dragnet_launcher PRIVATE -O1)
set_target_properties(dragnet_launcher PROPERTIES OUTPUT_NAME dragnet)

install(TARGETS dragnet_launcher)
install(FILES ${PROJECT_SOURCE_DIR}/man/dragnet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
