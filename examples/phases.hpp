// What the lag, drag and void examples share.
#pragma once

#include <cstdio>
#include <dragnet/dragnet.hpp>

// A few tenths of a second in constant space.
inline long other_work() {
  SCC();
  namespace list = dragnet::list;
  dragnet::trace_marker("other work");
  return list::length(list::filter([](long n) { return n % 3 == 0; }, list::range(1L, 15'000'000)));
}

// Prints what `body(fixed)` gives.
inline int run_example(int argc, char** argv, long (*body)(bool fixed)) {
  return dragnet::run(argc, argv, [&](const dragnet::Arguments& arguments) {
    std::printf("%ld\n", body(!arguments.empty() && arguments[0] == "fixed"));
    return 0;
  });
}
