#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/native/environment.hpp"

namespace dragnet::native {

// Read once, before the program can change its environment, folder or title.
struct Options {
  static Options of_this_process();

  std::string program;  // without its folder
  std::vector<std::string> arguments;
  std::string folder;  // the working one, with a closing slash
  std::string output;  // absolute, or empty
  std::optional<std::chrono::duration<double>> interval;
  std::optional<std::uint64_t> seed;
  unsigned samples = kDefaultSamples;
  std::optional<pid_t> launched_pid;
  std::vector<std::string> complaints;  // about values that were ignored
};

}  // namespace dragnet::native
