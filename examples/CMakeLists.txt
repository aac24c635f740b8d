add_executable(aggregate aggregate.cpp)
target_link_libraries(aggregate PRIVATE dragnet::runtime)

foreach(state lag drag void)
  add_executable(example-${state} ${state}.cpp)
  target_link_libraries(example-${state} PRIVATE dragnet::runtime)
endforeach()
add_subdirectory(native)
