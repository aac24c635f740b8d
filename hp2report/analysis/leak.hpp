// Note [What a leak looks like]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// The run, without its teardown, is cut into windows of equal length, and a band's floor is its
// least size in each. Spikes and the teeth of a sawtooth do not move the floor; a leak does. The
// first quarter is not judged, since everything grows while a program warms up. A band leaks when
//
//   1. its floor rises throughout, in several steps,
//   2. it has not levelled off by the end, and
//   3. chance is ruled out, given how many bands there are to be lucky: the censuses fit a rising
//      line too well, or climb too far for a random walk, or too many floors rise in an orderly
//      way, or the rise is most of the band.
//
// Size plays no part beyond a few hundred bytes, so a slow leak under a large heap is found.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace dragnet::report {

inline constexpr std::size_t kLeakWindows = 16;
inline constexpr std::size_t kFewestCensusesForLeaks = 5;

constexpr std::size_t warm_up_windows(std::size_t windows) { return windows / 4; }

// Least squares, from running sums.
struct LineFit {
  double count = 0;
  double x = 0;
  double y = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;
  double steps = 0;   // the squares of the changes from one census to the next
  double fallen = 0;  // the changes downwards

  [[nodiscard]] double slope() const;
  // Minus the logarithm of the chance that noise fits a rising line this well, or a little less.
  // Censuses that stray from the line together count as fewer, so a band that wanders gets little.
  [[nodiscard]] double evidence() const;
};

struct BandHistory {
  std::span<const double> times;  // the run's progress when each window starts
  std::span<const double> floors;
  LineFit fit;  // of the censuses after the warm-up
  double peak = 0;
  double error = 0;  // of a sampled band's size at the end
};

struct LeakContext {
  std::size_t bands = 1;
  double heap_peak = 0;
};

struct Leak {
  double rate = 0;  // bytes for each unit of `times`
  double growth = 0;
  bool released = false;  // it falls in the last windows
};

std::optional<Leak> find_leak(const BandHistory& band, const LeakContext& context);

}  // namespace dragnet::report
