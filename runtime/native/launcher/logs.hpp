// The logs of one run. Their names are in session/log_file.hpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace dragnet::launcher {

struct Log {
  std::string path;
  std::string program;
  std::int64_t peak = 0;
  std::int64_t allocated = 0;
  bool is_main = false;
  bool is_whole = false;
  bool is_growing = false;  // its process is still running
};

class RunLogs {
 public:
  // Leaves the output empty. Refuses one that cannot be written, or that a running program has.
  explicit RunLogs(std::filesystem::path output);

  // After the run: adds names to each log whose process has ended, and lists those that can be
  // read, the largest heap first. Removes the empty output, and what is left of a shell that only
  // served to exec the program.
  [[nodiscard]] std::vector<Log> finish() const;

 private:
  [[nodiscard]] std::set<std::string> other_logs() const;

  std::filesystem::path output_;
  std::set<std::string> earlier_logs_;
};

}  // namespace dragnet::launcher
