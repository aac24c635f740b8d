// Runs programs under dragnet in a scratch folder, and reads their reports as a script would.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/command.hpp"
#include "tests/support/scratch.hpp"

namespace dragnet::test {

using testing::HasSubstr;
using testing::Not;

struct Band {
  std::string name;
  std::string location;
  double peak = 0;
  double at_peak = 0;
  double error = 0;
  double allocated = 0;
  // Shares of its byte-seconds.
  double lag = 0;
  double use = 0;
  double drag = 0;
  double void_ = 0;
};

struct Summary {
  std::vector<Band> bands;
  double peak = 0;
  int censuses = 0;
  bool is_truncated = false;
  bool has_biography = false;

  // The largest band whose name holds that text. Fails the test if there is none.
  [[nodiscard]] Band band(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const;
};

class NativeTest : public testing::Test {
 protected:
  // The quoted path of one of the test programs.
  static std::string program(std::string_view name);

  [[nodiscard]] Outcome run(const std::string& command) const;
  // Writes run.eventlog.
  [[nodiscard]] Outcome profile(const std::string& command, const std::string& options = "") const;
  [[nodiscard]] Summary summary(const std::string& arguments = "run.eventlog") const;

  // Runs the command with and without the profiler, and expects the same streams and status.
  Outcome expect_unchanged(const std::string& command, const std::string& options = "") const;
  void expect_ghc_accepts(const std::string& log = "run.eventlog") const;

  Scratch folder_;
};

#define SKIP_WITHOUT(name) \
  if (!installed(name)) GTEST_SKIP() << (name) << " is not installed"

}  // namespace dragnet::test
