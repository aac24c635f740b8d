#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <random>

#include "hp2report/analysis/heap.hpp"
#include "hp2report/read/read_profile.hpp"
#include "tests/hp2report/support/command_test.hpp"

namespace dragnet::test {
namespace {

// Bytes, from the share of the run that has passed and noise between -1 and 1.
using Shape = std::function<double(double, double)>;

double tooth(double run, double teeth) { return run * teeth - std::floor(run * teeth); }

const std::map<std::string, Shape> kLeaking = {
    {"steady", [](double run, double) { return 1e6 * run; }},
    {"tiny under a large level", [](double run, double) { return 1e9 + 2000 * run; }},
    {"noisy", [](double run, double noise) { return 1e6 * (1 + run + 0.1 * noise); }},
    {"after a warm-up",
     [](double run, double) { return 1e8 * std::min(1.0, 10 * run) + 1e5 * run; }},
    {"from mid-run", [](double run, double) { return 1e4 + 1e6 * std::max(0.0, run - 0.5); }},
    {"in steps", [](double run, double) { return 1e5 * std::ceil(6 * run); }},
    {"quickening", [](double run, double) { return 1e3 * std::exp(8 * run); }},
    {"slowing", [](double run, double) { return 1e6 * std::sqrt(run); }},
    {"under teeth", [](double run, double) { return 1e6 * (2 * run + tooth(run, 13.3)); }},
    {"freed at exit", [](double run, double) { return run < 1 ? 1e6 * run : 64; }},
    {"forced at the end",
     [](double run, double) { return 1e6 * std::min(run / 0.7, (1.01 - run) / 0.3); }},
};

const std::map<std::string, Shape> kHealthy = {
    {"level", [](double, double) { return 1e6; }},
    {"noise", [](double, double noise) { return 1e6 * (1 + 0.9 * noise); }},
    {"three teeth", [](double run, double) { return 100 + 1e6 * tooth(run, 2.99); }},
    {"two teeth", [](double run, double) { return 100 + 1e6 * tooth(run, 1.99); }},
    {"many teeth", [](double run, double) { return 100 + 1e6 * tooth(run, 7.7); }},
    {"waves", [](double run, double) { return 1e6 * (2 + std::sin(14 * run)); }},
    {"ramp", [](double run, double) { return 1e6 * std::min(run, 0.7); }},
    {"ramp, then exit",
     [](double run, double noise) {
       return run < 1 ? 1e6 * std::min(run, 0.65) + 100 * noise : 64;
     }},
    {"two ramps",
     [](double run, double) {
       return 1e6 * (std::min(run, 0.4) + 3 * std::clamp(run - 0.6, 0.0, 0.12));
     }},
    {"noisy ramp",
     [](double run, double noise) { return 1e6 * std::min(run, 0.3) * (1 + 0.05 * noise); }},
    {"saturating", [](double run, double) { return 1e6 * (1 - std::exp(-5 * run)); }},
    {"one step", [](double run, double) { return run < 0.8 ? 1e5 : 1e6; }},
    {"late spike", [](double run, double) { return run < 0.97 ? 1e5 : 1e7; }},
    {"hump", [](double run, double) { return 100 + 1e6 * std::min(run, 1 - run); }},
    {"freed long before the end", [](double run, double) { return run < 0.7 ? 1e6 * run : 100; }},
    {"shrinking", [](double run, double) { return 1e6 * (2 - run); }},
};

report::HeapAnalysis analysed(const Shape& shape, std::size_t censuses, bool dense_start,
                              unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> noise(-1, 1);
  std::vector<double> times;
  for (int early = 1; dense_start && early <= 40; ++early) times.push_back(1e-4 * early);
  for (std::size_t at = 1; at <= censuses; ++at)
    times.push_back(10.0 * static_cast<double>(at) / static_cast<double>(censuses));
  std::vector<double> bytes;
  bytes.reserve(times.size());
  for (const double time : times) bytes.push_back(shape(time / 10, noise(random)));
  return report::analyse_heap(report::parse_profile(hp_file({{"band", bytes}}, "-hy", times)), {});
}

void expect_verdict(const std::map<std::string, Shape>& shapes, bool leaks) {
  for (const auto& [name, shape] : shapes) {
    for (const std::size_t censuses : {40, 100, 333, 1000}) {
      for (unsigned seed = 0; seed < 6; ++seed) {
        EXPECT_EQ(analysed(shape, censuses, seed % 2 == 1, seed).leaks.size(), leaks ? 1 : 0)
            << name << ", " << censuses << " censuses, seed " << seed;
      }
    }
  }
}

TEST(Leaks, WhatKeepsGrowingIsALeak) { expect_verdict(kLeaking, true); }
TEST(Leaks, SawtoothWarmUpAndNoiseAreNot) { expect_verdict(kHealthy, false); }

TEST(Leaks, HardlyOneRandomWalkInAHundredPassesForOne) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> step(-1e4, 1e4);
  Curves curves;
  for (int band = 0; band < 200; ++band) {
    std::vector<double>& bytes = curves[fmt::format("band{}", band)] = {1e6};
    while (bytes.size() < 200) bytes.push_back(bytes.back() + step(random));
  }
  EXPECT_LE(report::analyse_heap(report::parse_profile(hp_file(curves)), {}).leaks.size(), 2);
}

TEST(Leaks, TheRateIgnoresTheWarmUp) {
  EXPECT_NEAR(analysed(kLeaking.at("after a warm-up"), 100, true, 0).figures[0].bytes_per_second,
              1e4, 1);
}

TEST(Leaks, AnExitCensusDoesNotHideThatTheHeapWasStillGrowing) {
  EXPECT_TRUE(analysed(kLeaking.at("freed at exit"), 8, false, 0).still_growing);
  EXPECT_FALSE(analysed(kLeaking.at("forced at the end"), 100, false, 0).still_growing);
  EXPECT_FALSE(analysed(kHealthy.at("ramp, then exit"), 100, false, 0).still_growing);
}

TEST(Leaks, CensusesOfOnlyTheStartOfAShortRunAreNotJudged) {
  const auto ending_at = [](double exit) {
    const std::string file = hp_file({{"built", {1e6, 2e6, 3e6, 4e6, 5e6, 6e6, 0}}}, "-hy -i0.1",
                                     {0.004, 0.008, 0.012, 0.016, 0.02, 0.024, exit});
    return report::analyse_heap(report::parse_profile(file), {});
  };
  EXPECT_EQ(ending_at(0.026).leaks.size(), 1);
  EXPECT_FALSE(ending_at(0.09).can_judge_leaks);
}

using PlantedLeaks = CommandTest;

TEST_F(PlantedLeaks, AreTheOnlyOnesFound) {
  for (int seed = 1; seed <= 5; ++seed) {
    const json planted = json::parse(
        output(fmt::format("python3 {} p --sites 2000 --bands 1000 --samples {} --seed {}",
                           quote(DRAGNET_SOURCE_DIR "/bench/make_profile.py"), 30 * seed, seed)));
    const json found = report("p.eventlog");
    EXPECT_THAT(names(found["leaks"]), testing::UnorderedElementsAreArray(
                                           planted["leaks"].get<std::vector<std::string>>()));
    EXPECT_EQ(found["peak_bytes"], planted["peak_bytes"]);
    const double rate = 400'000 / (3.0 * seed);
    for (const json& leak : found["leaks"]) EXPECT_NEAR(leak["bytes_per_second"], rate, 0.2 * rate);
    EXPECT_EQ(report("p.hp")["leaks"].size(), 3);
  }
}

}  // namespace
}  // namespace dragnet::test
