#pragma once

#include <cstdio>
#include <dragnet/dragnet.hpp>
#include <string>

// The main function of a twin, which takes one number.
inline int twin_main(int argc, char** argv, void (*body)(long)) {
  return dragnet::run(argc, argv, [&](const dragnet::Arguments& arguments) {
    if (arguments.size() != 1) {
      std::fprintf(stderr, "usage: %s NUMBER [+RTS FLAGS]\n", argv[0]);
      return 1;
    }
    body(std::stol(arguments[0]));
    return 0;
  });
}

inline void print(long number) { std::printf("%ld\n", number); }
