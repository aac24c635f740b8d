// Chooses the gap between picked bytes.
//
// Note [Two brakes on the rate]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// Memory: the gap is at least 1/N of the live heap. Each sample then weighs at least 1/N of all
// older live ones, so a heap of H bytes has at most N (1 + ln(H / (N * least gap))) of them: about
// 8,000 for 20 GB. None ever has to be thrown away, and any heap is known to about 1/sqrt(N).
//
// Time: each sample widens the gap a little, and the passing of time narrows it again. A program
// that allocates without pause settles at about N samples a second. The clock would make a seeded
// run unrepeatable, so there the gap never narrows and this brake stops at a fixed width.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "runtime/native/environment.hpp"

namespace dragnet::native {

class Rate {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  Rate(unsigned samples, bool repeatable) : samples_(samples), repeatable_(repeatable) {}

  // `mappings` are those that the samples have cost, of the 65,530 that a process may have.
  [[nodiscard]] double gap(std::int64_t live, std::size_t mappings) const {
    const double gap = std::max({least_gap(), static_cast<double>(live) / samples_, pace_});
    if (mappings <= kManyMappings) return gap;
    return gap * std::exp2(static_cast<double>(mappings - kManyMappings) / 1000);
  }

  // `cost` is 1 for a small block with a short stack.
  void charge(double cost, double gap) {
    pace_ += cost * gap / (samples_ * kMemory.count());
    if (repeatable_) pace_ = std::min(pace_, least_gap() * 32);
  }

  void advance_to(Instant now) {
    if (!repeatable_) pace_ *= std::exp((paced_at_ - now) / kMemory);
    paced_at_ = now;
  }

  void forget_pace() { pace_ = 0; }

 private:
  static constexpr std::size_t kManyMappings = 16000;
  static constexpr std::chrono::duration<double> kMemory{0.5};

  [[nodiscard]] double least_gap() const { return 16384.0 * kDefaultSamples / samples_; }

  double samples_;
  bool repeatable_;
  double pace_ = 0;  // the gap that the time brake asks for
  Instant paced_at_;
};

}  // namespace dragnet::native
