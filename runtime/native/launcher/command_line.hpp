#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dragnet::launcher {

// As env and timeout have it, to keep clear of the program's own statuses.
inline constexpr int kOwnFailure = 125;

struct CommandLine {
  std::string output;
  std::optional<double> interval;
  std::optional<std::uint64_t> seed;
  std::optional<unsigned> samples;
  bool quiet = false;
  std::vector<std::string> report_options;
  std::vector<std::string> command;  // the program and its arguments
};

// Exits after --help, --version or a mistake.
CommandLine parse_command_line(int argc, char** argv);

}  // namespace dragnet::launcher
