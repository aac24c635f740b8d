// Logs that a release wrote open in every later one. The files in format-1/ never change.
#include <nlohmann/json.hpp>

#include "tests/runtime/profiles.hpp"

namespace dragnet::test {
namespace {

class FormatOne : public InFolder {
 protected:
  void SetUp() override {
    if (!installed("hp2report")) GTEST_SKIP() << "hp2report is not in this build";
    output_of("cp " + quote(DRAGNET_SOURCE_DIR) + "/tests/runtime/format-1/* .");
  }
};

// Each .hp file was written by the same run as its eventlog.
TEST_F(FormatOne, ClosureLogsGiveTheirBiographyAndRetainers) {
  EXPECT_EQ(censuses_in(output_of("hp2report hb.eventlog --format hp")), censuses_of("hb.hp"));
  EXPECT_EQ(censuses_in(output_of("hp2report hr.eventlog --format hp")), censuses_of("hr.hp"));
  EXPECT_EQ(censuses_of("hb.hp").size(), 5);
}

TEST_F(FormatOne, ANativeLogOpensWhole) {
  const auto report = nlohmann::json::parse(output_of("hp2report native.eventlog --json"));
  EXPECT_EQ(report["truncated"], false);
  EXPECT_EQ(report["samples"], 29);
  EXPECT_EQ(report["peak_bytes"], 30043940);
}

}  // namespace
}  // namespace dragnet::test
