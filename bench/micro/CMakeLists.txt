find_package(benchmark REQUIRED)

function(dragnet_add_micro name source runtime)
  add_executable(micro-${name} ${source} main.cpp)
  target_link_libraries(micro-${name} PRIVATE dragnet::${runtime} benchmark::benchmark)
endfunction()

dragnet_add_micro(closures closures.cpp runtime)
dragnet_add_micro(closures-plain closures.cpp runtime_plain)
dragnet_add_micro(census census.cpp runtime)
dragnet_add_micro(ipe ipe.cpp runtime)
