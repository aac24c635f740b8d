#include "tests/native/run.hpp"

namespace dragnet::test {
namespace {

using NativeBiography = NativeTest;

TEST_F(NativeBiography, PhasesGivesTheBiographyInItsHeaderComment) {
  const Outcome outcome = profile(program("phases"), "-i 0.1 --seed 1");
  EXPECT_EQ(outcome.out, "done\n");
  const Summary phases = summary();
  for (const char* site : {"busy", "early", "stale", "ignored", "buffer"}) {
    const Band band = phases.band(std::string("make_") + site);
    EXPECT_NEAR(band.at_peak, 64 << 20, 4 * band.error + 1) << site;
    EXPECT_THAT(band.location, HasSubstr("phases.cpp:")) << site;
  }
  // On a busy machine, building takes a good part of the run, and that is lag.
  const Band busy = phases.band("make_busy");
  EXPECT_GT(busy.use, 0.6);
  EXPECT_LT(busy.drag + busy.void_, 0.1);
  EXPECT_NEAR(phases.band("make_early").lag, 0.64, 0.16);
  EXPECT_NEAR(phases.band("make_stale").drag, 0.58, 0.16);
  EXPECT_GT(phases.band("make_ignored").void_, 0.8);
  EXPECT_NEAR(phases.band("make_buffer").use, 0.27, 0.08);
  EXPECT_NEAR(phases.band("make_buffer").void_, 0.73, 0.08);

  const std::string stale = run("hp2report --no-page run.eventlog --focus make_stale").out;
  EXPECT_THAT(stale, HasSubstr("Idle for"));
  const std::string buffer = run("hp2report --no-page run.eventlog --focus make_buffer").out;
  EXPECT_THAT(buffer, Not(HasSubstr("Idle for"))) << "no destructor walks the buffer";
  expect_ghc_accepts();
}

TEST_F(NativeBiography, APeakBetweenCensusesIsCaughtAndNotCalledWaste) {
  const Outcome outcome = profile(program("every_function"), "-i 1000");
  EXPECT_GT(summary().peak, 20e6);
  EXPECT_GT(summary().band("make_held").use, 0.99);
  EXPECT_THAT(outcome.err, HasSubstr("too short to judge waste"));
}

TEST_F(NativeBiography, TheGuidesFixRemovesTheWaste) {
  const std::string example = quote(DRAGNET_BIN_DIR "/word-index");
  const Outcome before = profile(example, "-i 0.05");
  const Summary wasteful = summary();
  EXPECT_GT(wasteful.band("read_corpus").drag, 0.4);
  EXPECT_GT(wasteful.band("highlight").void_, 0.5);
  EXPECT_EQ(profile(example + " --lean").out, before.out);
  EXPECT_LT(summary().peak, 0.7 * wasteful.peak);
}

}  // namespace
}  // namespace dragnet::test
