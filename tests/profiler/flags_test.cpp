#include "profiler/flags.hpp"

#include <gmock/gmock.h>

#include <random>

namespace dragnet::profiler {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

Flags parse(std::string_view text, bool profiling = true) {
  return parse_flags(split_words(text), profiling);
}

std::string refusal(std::string_view text, bool profiling = true) {
  try {
    parse(text, profiling);
  } catch (const FlagError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Flags, SectionsOpenAndCloseAsInGhc) {
  const SplitArguments ended = split_arguments(split_words("a +RTS -p -RTS b --RTS +RTS -s"));
  EXPECT_THAT(ended.program, ElementsAre("a", "b", "+RTS", "-s"));
  EXPECT_THAT(ended.runtime, ElementsAre("-p"));
  EXPECT_THAT(split_arguments(split_words("+RTS -p -- +RTS")).program, ElementsAre("--", "+RTS"));
}

TEST(Flags, SizesTakeFractionsAndUnits) {
  EXPECT_EQ(parse("-M1.5g").heap_limit, 3LL << 29);
  EXPECT_EQ(parse("-K8M -K100w").stack_limit, 800);
  EXPECT_EQ(parse("-kc2K").stack_chunk, 2048);
  EXPECT_EQ(parse("-K512").stack_limit, 512);
}

TEST(Flags, BareHDependsOnTheBuild) {
  EXPECT_EQ(parse("-h").settings.breakdown, format::Breakdown::stack);
  EXPECT_EQ(parse("-h", false).settings.breakdown, format::Breakdown::closure_type);
  EXPECT_EQ(parse("-hC").settings.breakdown, format::Breakdown::stack);
  EXPECT_EQ(parse("-hB").settings.breakdown, format::Breakdown::biography);
}

TEST(Flags, ARepeatedFilterReplacesTheFirst) {
  const Filters filters = parse("-hy -hca -hcb,c -hCd -he3").settings.filters;
  EXPECT_EQ(filters.cost_centre, "b,c");
  EXPECT_EQ(filters.stack, "d");
  EXPECT_EQ(filters.user_era, 3);
}

TEST(Flags, TraceClassesAreReadInOrder) {
  EXPECT_EQ(parse("-l-au").trace_classes, trace::user);
  EXPECT_EQ(parse("-la-p").trace_classes, trace::all & ~trace::spark_counters);
  EXPECT_THAT(parse("-lz").notes, ElementsAre("unknown trace class in -lz: z"));
}

TEST(Flags, TheTickIsLoweredToTheInterval) {
  EXPECT_EQ(parse("-p -V0.01 -i0.002").settings.tick, 2ms);
  EXPECT_EQ(parse("-p -V0").settings.tick, 0ms);
  EXPECT_GT(parse("-hc -V0").census_bytes, 0);
}

TEST(Flags, RefusalsNameTheFlagAndTheRemedy) {
  EXPECT_EQ(refusal("-i0,5"), "bad RTS option: -i0,5 (expected seconds, such as 0.01)");
  EXPECT_THAT(refusal("-hc -hy"), testing::StartsWith("multiple heap profile options: -hy"));
  EXPECT_THAT(refusal("-hc", false), testing::HasSubstr("needs a profiling build"));
  for (const char* bad : {"-hq", "-hix", "-hbdragg", "-L0", "-N0", "-N999", "-M", "-M1x", "-M1e99",
                          "-inan", "-i-1", "-ol", "-px", "-Abc", "--what", "file", "-"}) {
    EXPECT_THAT(refusal(bad), testing::HasSubstr(bad));
  }
}

TEST(Flags, RandomWordsAreAcceptedWithinBoundsOrRefused) {
  std::minstd_rand random(1);
  const std::string letters = "-hcCmdyrbTieLRKMNVlopPstkx0159.,egwaj=\xFF";
  int accepted = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string word = "-";
    for (auto length = random() % 6; length != 0; --length)
      word += letters[random() % letters.size()];
    if (refusal(word) != "accepted") continue;
    const Flags flags = parse(word);
    ASSERT_TRUE(flags.capabilities >= 1 && flags.capabilities <= kMaxCapabilities &&
                flags.heap_limit >= 0 && flags.stack_limit >= 0 && flags.settings.interval >= 0s)
        << word;
    ++accepted;
  }
  EXPECT_GT(accepted, 1000);
}

TEST(Flags, TheIntervalIsReachedAfterFourOfThem) {
  using namespace std::chrono_literals;
  Settings settings;
  settings.interval = 80ms;
  EXPECT_EQ(settings.pause_at(0ms), 10ms);
  EXPECT_EQ(settings.pause_at(100ms), 25ms);
  EXPECT_EQ(settings.pause_at(320ms), 80ms);
  EXPECT_EQ(settings.pause_at(1h), 80ms);
}

}  // namespace
}  // namespace dragnet::profiler
