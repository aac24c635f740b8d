#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "posix/descriptor.hpp"

namespace dragnet::report {

// A file that appears whole or not at all. "-" is standard output. Failures are refusals.
class Output {
 public:
  // Refuses to replace any of `inputs`.
  Output(std::string path, const std::vector<std::string>& inputs);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view bytes) {
    buffer_.append(bytes);
    flush_if_full();
  }
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::vformat_to(fmt::appender(buffer_), format, fmt::make_format_args(args...));
    flush_if_full();
  }

  // Puts the file in place.
  void commit();

  // For a handler of a fatal signal.
  static void remove_unfinished();

 private:
  void flush_if_full() {
    if (buffer_.size() >= std::size_t{1} << 16) flush();
  }
  void flush();
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;     // `path_` with links followed
  std::string temporary_;  // empty when writing straight to a stream or device
  Descriptor file_;
  fmt::memory_buffer buffer_;
};

}  // namespace dragnet::report
