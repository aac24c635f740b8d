#include <gtest/gtest.h>

#include <csignal>
#include <random>

#include "tests/embed/profile.hpp"
#include "tests/support/command.hpp"

namespace dragnet::test {
namespace {

TEST(Survival, AKillAtAnyMomentLeavesALogThatOpens) {
  std::mt19937 random(1);
  const Scratch folder;
  for (int round = 0; round < 200; ++round) {
    const std::string delay = std::to_string(static_cast<double>(random() % 20000) / 1e6);
    const Outcome run =
        shell("exec 3< <(exec embed-churn 60 +RTS -hi -l -i0.0001 -ollog); read -r _ <&3; sleep " +
                  delay + "; kill -KILL $!; wait $!",
              folder.path());
    ASSERT_EQ(run.status, 128 + SIGKILL) << run.err;
    const nlohmann::json report = report_of(folder / "log");
    ASSERT_EQ(report["truncated"], true) << "round " << round;
    ASSERT_GE(report["samples"], 1) << "round " << round;
  }
}

}  // namespace
}  // namespace dragnet::test
