#include "tests/embed/profile.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "tests/support/command.hpp"

namespace dragnet::test {

nlohmann::json report_of(const std::string& log, const std::string& options) {
  const Outcome outcome = shell("hp2report " + quote(log) + " --json --bands 0 " + options);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

Profile::Profile(const std::string& flags, unsigned options) {
  const std::string all =
      flags + " --no-automatic-heap-samples -l -ol" + log() + " -po" + (folder_ / "run");
  EXPECT_EQ(dragnet_start(&profiler_, nullptr, nullptr, all.c_str(), options), 0);
}

dragnet_site Profile::site(const char* label, unsigned options) {
  return dragnet_add_site(profiler_, label, "Pool", "pool.c:7", "Block", options);
}

void Profile::finish() { dragnet_finish(std::exchange(profiler_, nullptr)); }

}  // namespace dragnet::test
