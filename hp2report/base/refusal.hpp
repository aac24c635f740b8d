#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace dragnet::report {

// The input or the call is unusable. The message is one line that names the cause.
class Refusal : public std::runtime_error {
 public:
  template <class... Args>
  explicit Refusal(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace dragnet::report
