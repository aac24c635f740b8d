// diff and check.
#include "tests/hp2report/support/command_test.hpp"

namespace dragnet::test {
namespace {

class Comparing : public CommandTest {
 protected:
  int check(const std::string& arguments) const {
    return run("hp2report check " + arguments).status;
  }

  static std::vector<double> ramp(double start, double step) {
    std::vector<double> bytes(20);
    for (double& value : bytes) value = std::exchange(start, start + step);
    return bytes;
  }
};

TEST_F(Comparing, SitesMatchByNameAndLocationEvenWhenTheirLinesMove) {
  Log before;
  before.ipe(0x10, "go", "src/A.hs:5:1")
      .ipe(0x20, "go", "src/B.hs:5:1")
      .ipe(0x30, "old", "src/A.hs:9:1");
  write("before",
        before.census(1, {{"0x10", 100}, {"0x20", 50}, {"0x30", 30}, {"0x99", 4}}).finished());
  Log after;
  after.ipe(0x20, "go", "src/A.hs:7:1")
      .ipe(0x10, "go", "src/B.hs:5:1")
      .ipe(0x30, "new", "src/A.hs:9:1");
  write("after",
        after.census(1, {{"0x20", 300}, {"0x10", 50}, {"0x30", 20}, {"0x77", 5}}).finished());
  const json diff = report("diff before after");
  EXPECT_THAT(names(diff["changes"]), ElementsAre("go", "old", "new", "(unnamed)", "go"));
  EXPECT_EQ(diff["changes"][0]["peak_bytes"],
            json({{"before", 100}, {"after", 300}, {"change", 200}}));
  EXPECT_THAT(output("hp2report diff before after --no-page"),
              HasSubstr("The peak rose from 184 B to 375 B (+104%)"));
}

TEST_F(Comparing, StackIdsAreIgnored) {
  write("before", hp_file({{"(1)a/main", {10}}, {"(2)b/main", {20}}}, "-hc"));
  write("after", hp_file({{"(2)a/main", {10}}, {"(1)b/main", {25}}}, "-hc"));
  EXPECT_EQ(output("hp2report diff before after --format csv | cut -d, -f1,3,4 | tail -n +2"),
            "b/main,20,25\na/main,10,10\n");
}

TEST_F(Comparing, ProfilesWithNothingInCommonAreRefused) {
  write("types", hp_file({{"a", {1}}}, "-hy"));
  write("modules", hp_file({{"a", {1}}}, "-hm"));
  EXPECT_THAT(refusal("hp2report diff types modules"),
              HasSubstr("one is by type and the other by module"));
  EXPECT_THAT(refusal("hp2report diff types " + quote(kAwkward + "leftover-tail.prof")),
              HasSubstr("no heap samples"));
}

TEST_F(Comparing, TimeProfilesCompareByTimeAndAllocation) {
  output("cp " + quote(kAwkward + "spaces-in-columns.prof") +
         " before; sed 's/73,400,320/99,000,000/' before > after");
  EXPECT_EQ(report("diff before after")["cost_changes"][0]["name"], "load the crates");
  EXPECT_EQ(check("after --baseline before --max-growth 30%"), 1);
  EXPECT_EQ(check("after --baseline before --max-growth 40%"), 0);
}

TEST_F(Comparing, APeakLimitNamesWhatBrokeIt) {
  write("x.hp", hp_file({{"big", {1 << 20}}}));
  EXPECT_EQ(check("x.hp --max-peak 1M"), 0);
  const Outcome outcome = run("hp2report check x.hp --max-peak 1MB --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(names(json::parse(outcome.out)["checks"][0]["culprits"]), ElementsAre("big"));
}

TEST_F(Comparing, WasteIsLagDragAndVoidOverAllByteSeconds) {
  write("x.hp",
        hp_file(
            {{"LAG", {10}}, {"DRAG", {10}}, {"VOID", {10}}, {"USE", {50}}, {"INHERENT_USE", {20}}},
            "-hb"));
  EXPECT_EQ(check("x.hp --max-waste 31%"), 0);
  EXPECT_EQ(check("x.hp --max-waste 29%"), 1);
}

TEST_F(Comparing, LeaksCanBeAllowedByWholeNameOrFallUnderTheFloor) {
  write("x.hp",
        hp_file({{"cache", ramp(0, 1e4)}, {"drip", ramp(0, 100)}, {"level", ramp(1e8, 0)}}));
  EXPECT_THAT(run("hp2report check x.hp --no-leaks").out, HasSubstr("+10.0 kB/s  cache"));
  EXPECT_EQ(check("x.hp --no-leaks"), 1);
  EXPECT_EQ(check("x.hp --no-leaks --allow cach"), 1);
  EXPECT_EQ(check("x.hp --no-leaks --allow cache"), 0);
  EXPECT_EQ(check("x.hp --no-leaks --allow cache --min-bytes 1K"), 1);
  EXPECT_EQ(check("x.hp --no-leaks --min-bytes 1M"), 0);
}

TEST_F(Comparing, GrowthIsMeasuredAgainstTheBaseline) {
  write("before", hp_file({{"a", {9e6}}, {"b", {1e6}}, {"tiny", {10}}}));
  write("after", hp_file({{"a", {9e6}}, {"b", {2.5e6}}, {"tiny", {100}}}));
  EXPECT_EQ(check("after --baseline before --max-growth 20%"), 0);
  EXPECT_THAT(run("hp2report check after --baseline before --max-growth 10%").out,
              HasSubstr("+1.50 MB  b"));
  EXPECT_EQ(check("after --baseline before"), 1);
  EXPECT_EQ(check("after --baseline before --allow b"), 0);
  EXPECT_EQ(check("after --baseline before --max-band-growth 100%"), 1);
  EXPECT_EQ(check("after --baseline before --max-band-growth 200%"), 0);
}

TEST_F(Comparing, ACheckThatTheInputCannotSupportNeverPasses) {
  write("short.hp", hp_file({{"a", {1, 1, 1}}}));
  const auto refused = [this](const std::string& arguments) {
    return refusal("hp2report check " + arguments);
  };
  EXPECT_THAT(refused("short.hp --no-leaks"), HasSubstr("too few censuses"));
  EXPECT_THAT(refused("short.hp --max-waste 99%"), HasSubstr("no biography"));
  EXPECT_THAT(refused("short.hp --max-peak 1G --match typo"), HasSubstr("no band matches"));
  EXPECT_THAT(refused(quote(kAwkward + "cut-mid-line.hp") + " --max-peak 1G"),
              HasSubstr("cut short"));
  EXPECT_THAT(refused("short.hp --baseline " + quote(kAwkward + "cut-mid-event.eventlog")),
              HasSubstr("cut short"));
  EXPECT_THAT(refused(quote(kAwkward + "no-samples.hp") + " --max-peak 1G"),
              HasSubstr("no heap samples"));
}

}  // namespace
}  // namespace dragnet::test
