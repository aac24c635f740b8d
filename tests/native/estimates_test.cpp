#include <cmath>

#include "runtime/native/sampling/byte_picker.hpp"
#include "runtime/native/sampling/rate.hpp"
#include "tests/native/run.hpp"

namespace dragnet::test {
namespace {

using native::BytePicker;

// Estimates of one quantity, each with its own standard error.
class Trials {
 public:
  explicit Trials(double truth) : truth_(truth) {}

  void add(double estimate, double error) {
    ++count_;
    sum_ += estimate - truth_;
    squares_ += (estimate - truth_) * (estimate - truth_);
    within_one_ += std::abs(estimate - truth_) <= error ? 1 : 0;
    within_two_ += std::abs(estimate - truth_) <= 2 * error ? 1 : 0;
  }

  // Each tolerance is four standard deviations of its own figure.
  void expect_honest(std::string_view name) const {
    SCOPED_TRACE(name);
    EXPECT_NEAR(sum_ / count_, 0, 4 * std::sqrt(squares_) / count_);
    EXPECT_NEAR(within_one_ / count_, 0.683, 4 * std::sqrt(0.683 * 0.317 / count_));
    EXPECT_NEAR(within_two_ / count_, 0.954, 4 * std::sqrt(0.954 * 0.046 / count_));
  }

 private:
  double truth_;
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double within_one_ = 0;
  double within_two_ = 0;
};

// The weight of the block if it is picked, as the hooks work it out.
std::optional<double> offer(BytePicker& picker, std::size_t size, double gap) {
  if (picker.passes(size)) return std::nullopt;
  const std::optional<double> probability = picker.decide(size, gap);
  if (probability) picker.draw(gap);
  return probability;
}

TEST(Picker, IsUnbiasedWhileTheGapJumpsAbout) {
  constexpr std::size_t kSizes[] = {100, 5000, 40000, 300000, 2000000};
  constexpr int kRounds = 150;
  for (const std::size_t counted : {kSizes[2], kSizes[3]}) {
    Trials trials(static_cast<double>(counted) * kRounds);
    for (std::uint64_t seed = 0; seed < 2000; ++seed) {
      BytePicker picker;
      picker.seed(seed * 0x1234567);
      double estimate = 0;
      double variance = 0;
      for (int round = 0; round < kRounds; ++round) {
        for (const std::size_t size : kSizes) {
          const auto probability = offer(picker, size, round % 3 == 0 ? 4e4 : 1.5e5);
          if (!probability || size != counted) continue;
          const double weight = static_cast<double>(size) / *probability;
          estimate += weight;
          variance += weight * weight * (1 - *probability);
        }
      }
      trials.add(estimate, std::sqrt(variance));
    }
    trials.expect_honest(std::to_string(counted));
  }
}

TEST(Picker, NoticesSoonThatTheGapHasNarrowed) {
  BytePicker picker;
  picker.seed(1);
  picker.draw(1e15);
  std::size_t bytes = 0;
  while (!offer(picker, 100, 1000)) bytes += 100;
  EXPECT_LT(bytes, 2 << 20);
}

TEST(SamplingRate, GivesEverySizeOfHeapAUsefulButBoundedNumberOfSamples) {
  const native::Rate rate(1024, false);
  const auto samples_for = [&](double heap) {
    std::size_t samples = 0;
    for (double live = 0; live < heap; ++samples) live += rate.gap(std::llround(live), samples);
    return samples;
  };
  EXPECT_NEAR(samples_for(5e6), 250, 30);
  EXPECT_NEAR(samples_for(20e9), 6500, 300);
  EXPECT_LT(samples_for(1e12), 12000);
}

TEST(SamplingRate, SettlesAtTheSameCostHoweverFastTheProgramAllocates) {
  using namespace std::chrono_literals;
  for (const double bytes_per_second : {1e8, 1e11}) {
    native::Rate rate(1024, false);
    std::chrono::duration<double> now{};
    int in_last_second = 0;
    while (now < 10s) {
      const double gap = rate.gap(0, 0);
      now += 1s * gap / bytes_per_second;
      rate.advance_to(native::Rate::Instant(duration_cast<std::chrono::nanoseconds>(now)));
      rate.charge(1, gap);
      in_last_second += now > 9s ? 1 : 0;
    }
    EXPECT_NEAR(in_last_second, 512, 20);
  }
}

using Estimates = NativeTest;

TEST_F(Estimates, AreUnbiasedOverManySeedsAndTheirErrorsCoverTheTruth) {
  const std::pair<const char*, double> sites[] = {{"make_tiny", 100000 * 24},
                                                  {"make_small", 10000 * 700},
                                                  {"make_medium", 500 * 20000},
                                                  {"make_regrown", 200 * 50000},
                                                  {"make_large", 100 * 150000}};
  std::vector<Trials> trials;
  for (const auto& [name, bytes] : sites) trials.emplace_back(bytes);
  constexpr int kSeeds = 150;
  double peaks = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    ASSERT_EQ(profile(program("known_heap"), "-q --seed " + std::to_string(seed)).status, 0);
    const Summary heap = summary();
    for (std::size_t site = 0; site < trials.size(); ++site) {
      const Band band = heap.band(sites[site].first);
      trials[site].add(band.at_peak, band.error);
    }
    EXPECT_NEAR(heap.band("make_huge").at_peak, 20e6, 200);
    peaks += heap.peak;
  }
  for (std::size_t site = 0; site < trials.size(); ++site) {
    trials[site].expect_honest(sites[site].first);
  }
  EXPECT_NEAR(peaks / kSeeds, 64.4e6, 0.01 * 64.4e6);
}

TEST_F(Estimates, AreTheSameUnderTheSameSeed) {
  const auto estimate = [&](const std::string& options) {
    EXPECT_EQ(profile(program("known_heap"), options).status, 0);
    return summary().band("make_large").at_peak + summary().band("make_small").at_peak;
  };
  EXPECT_EQ(estimate("--seed 7"), estimate("--seed 7 -i 0.001"));
  EXPECT_NE(estimate("--seed 7"), estimate("--seed 8"));
  EXPECT_NE(estimate(""), estimate(""));
}

}  // namespace
}  // namespace dragnet::test
