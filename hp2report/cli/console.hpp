// Standard output and standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "hp2report/write/terminal.hpp"

namespace dragnet::report {

// The size of standard output, and whether it takes colour.
Terminal standard_terminal();

void print(std::string_view text);
// One line on standard error.
void complain(std::string_view message);
void warn(std::string_view path, std::string_view message);

// A line on standard error, if that is a terminal, for a read that takes long enough to wonder.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view path);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(std::uint64_t done, std::uint64_t total);

 private:
  std::string name_;
  std::chrono::steady_clock::time_point due_;
  bool enabled_;
  bool shown_ = false;
};

}  // namespace dragnet::report
