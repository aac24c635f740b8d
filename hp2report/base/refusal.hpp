#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace dragnet::report {

// The input or the call is unusable. The message is one line that names the cause.
class Refusal : public std::runtime_error {
 public:
  template <class... Args>
  explicit Refusal(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// Runs `action`, and puts the file's name before any refusal from it.
template <class Action>
auto about_file(std::string_view path, Action action) {
  try {
    return action();
  } catch (const Refusal& refusal) {
    throw Refusal("{}: {}", path == "-" ? "standard input" : path, refusal.what());
  }
}

}  // namespace dragnet::report
