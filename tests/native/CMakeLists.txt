if(NOT TARGET dragnet_launcher OR NOT TARGET word-index)
  return()
endif()

# The programs under test are built as users build theirs: optimised, with -g, without frame
# pointers. The compiler must not remove their allocations, or fold their sites into one.
set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
add_custom_target(native-test-programs)
function(native_test_program name source)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "PLUGIN" "" "COMPILE;LINK")
  if(ARG_PLUGIN)
    add_library(native-${name} MODULE ${source})
  else()
    add_executable(native-${name} ${source})
  endif()
  target_include_directories(native-${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(native-${name} PRIVATE _GNU_SOURCE=1)
  target_compile_options(native-${name} PRIVATE
    -g -fno-builtin $<$<C_COMPILER_ID:GNU>:-fno-ipa-icf> ${ARG_COMPILE})
  target_link_libraries(native-${name} PRIVATE ${ARG_LINK})
  set_target_properties(native-${name} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF
    RUNTIME_OUTPUT_DIRECTORY ${programs} LIBRARY_OUTPUT_DIRECTORY ${programs} BUILD_RPATH ${programs})
  add_dependencies(native-test-programs native-${name})
endfunction()

foreach(name chroot closed_descriptors dlopen exec fork full_disk keep_capabilities
    main_thread_exits mlockall no_madvise posix_spawn raw_fork realloc signal_handlers small_stacks sudden_end
    system_calls threads unshare)
  native_test_program(${name} hazards/${name}.c)
endforeach()
foreach(name every_function exceptions replaced_new)
  native_test_program(${name} hazards/${name}.cpp COMPILE -O1 -fsized-deallocation)
endforeach()
target_compile_options(native-replaced_new PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-sized-deallocation>)
native_test_program(links_jemalloc hazards/links_jemalloc.c LINK jemalloc)
native_test_program(make_held hazards/plugin.c PLUGIN COMPILE -DSITE=make_held)
native_test_program(make_later hazards/plugin.c PLUGIN COMPILE -DSITE=make_later)

foreach(name churn count_signals known_heap own_allocator)
  native_test_program(${name} programs/${name}.c)
endforeach()
native_test_program(phases programs/phases.cpp)
native_test_program(names programs/names.cpp COMPILE -fno-optimize-sibling-calls)
native_test_program(hello programs/hello.c COMPILE -std=c99 -pedantic -fno-pie LINK -no-pie)
native_test_program(static_hello programs/hello.c LINK -static)

find_package(nlohmann_json REQUIRED)
dragnet_add_test(native
  SOURCES
    biography_test.cpp
    estimates_test.cpp
    hazards_test.cpp
    launcher_test.cpp
    names_test.cpp
    real_programs_test.cpp
    run.cpp
    survival_test.cpp
  LIBRARIES hp2report_native nlohmann_json::nlohmann_json)
target_compile_definitions(test-native PRIVATE
  DRAGNET_PROGRAMS_DIR="${programs}" DRAGNET_PRELOAD="$<TARGET_FILE:dragnet_preload>")
set_target_properties(test-native PROPERTIES UNITY_BUILD ON)
add_dependencies(test-native dragnet_launcher native-test-programs word-index)
