// Chooses the gap between picked bytes.
//
// Note [Two brakes on the rate]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// Size: the gap grows with the square root of the live heap, and from 256 MiB is 1/N of it. Each
// sample then weighs at least 1/N of all older live ones, so their number grows only with the
// logarithm of the heap, and none ever has to be thrown away. With N = 1024:
//
//   heap           5 MB    100 MB   1 GB    20 GB
//   gap            36 kB   160 kB   1 MB    20 MB
//   live samples   250     1,220    3,400   6,400
//
// Time: each sample widens the gap a little, and the passing of time narrows it again. A program
// that allocates without pause settles at N/2 samples a second. The clock would make a seeded run
// unrepeatable, so there the gap never narrows and this brake stops at a fixed width.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace dragnet::native {

class Rate {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  Rate(unsigned samples, bool repeatable) : samples_(samples), repeatable_(repeatable) {}

  // `mappings` are those that the samples have cost, of the 65,530 that a process may have.
  [[nodiscard]] double gap(std::int64_t live, std::size_t mappings) const {
    const auto bytes = static_cast<double>(live);
    const double by_size = std::max(bytes, std::sqrt(bytes * kLargeHeap)) / samples_;
    const double gap = std::max({kLeastGap, by_size, pace_});
    if (mappings <= kManyMappings) return gap;
    return gap * std::exp2(static_cast<double>(mappings - kManyMappings) / 1000);
  }

  // `cost` is 1 for a small block with a short stack.
  void charge(double cost, double gap) {
    pace_ += cost * gap / (samples_ / 2);
    if (repeatable_) pace_ = std::min(pace_, 2 * kLargeHeap / samples_);
  }

  void advance_to(Instant now) {
    if (!repeatable_) pace_ *= std::exp((paced_at_ - now) / kMemory);
    paced_at_ = now;
  }

  void forget_pace() { pace_ = 0; }

 private:
  static constexpr double kLeastGap = 8192;
  static constexpr double kLargeHeap = 256 << 20;
  static constexpr std::size_t kManyMappings = 16000;
  static constexpr std::chrono::duration<double> kMemory{1};

  double samples_;
  bool repeatable_;
  double pace_ = 0;  // the gap that the time brake asks for
  Instant paced_at_;
};

}  // namespace dragnet::native
