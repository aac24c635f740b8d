#include "hp2report/analysis/leak.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace dragnet::report {
namespace {

constexpr double kLeastGrowth = 256;  // bytes
constexpr double kLeastConcordance = 0.7;
constexpr double kLeastLateRate = 0.35;  // of the rate before
constexpr double kMostOfTheBand = 0.35;
constexpr double kEvidenceForOneBand = 9;  // one false alarm in e^9 profiles of pure noise

double median(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

struct Floors {
  std::vector<double> times;
  std::vector<double> bytes;

  [[nodiscard]] std::size_t last() const { return bytes.size() - 1; }
  [[nodiscard]] double growth() const { return bytes.back() - bytes.front(); }
  [[nodiscard]] double step(std::size_t to) const { return bytes[to] - bytes[to - 1]; }
  [[nodiscard]] bool rises(std::size_t to) const { return step(to) > 0.01 * growth(); }
  [[nodiscard]] double rate(std::size_t from, std::size_t to) const {
    return times[to] > times[from] ? (bytes[to] - bytes[from]) / (times[to] - times[from]) : 0;
  }
};

// The floors after the warm-up, `merged` windows at a time.
Floors judged_floors(const BandHistory& band, std::size_t merged) {
  Floors floors;
  const std::size_t judged = band.floors.size() - warm_up_windows(band.floors.size());
  for (std::size_t at = band.floors.size() - judged / merged * merged; at < band.floors.size();
       at += merged) {
    floors.times.push_back(band.times[at]);
    floors.bytes.push_back(std::ranges::min(band.floors.subspan(at, merged)));
  }
  return floors;
}

struct Shape {
  std::size_t rises = 0;
  double fallen = 0;
  double concordance = 0;  // Kendall's tau
};

Shape shape_of(const Floors& floors) {
  Shape shape;
  const double pairs = static_cast<double>(floors.bytes.size() * floors.last()) / 2;
  for (std::size_t to = 1; to <= floors.last(); ++to) {
    shape.rises += floors.rises(to) ? 1 : 0;
    shape.fallen += std::max(0.0, -floors.step(to));
    for (std::size_t from = 0; from < to; ++from) {
      const double change = floors.bytes[to] - floors.bytes[from];
      shape.concordance += (change > 0 ? 1 : change < 0 ? -1 : 0) / pairs;
    }
  }
  return shape;
}

// How far a floor typically lies from where its neighbours put it.
double jitter_of(const Floors& floors) {
  std::vector<double> bends;
  for (std::size_t to = 2; to <= floors.last(); ++to)
    bends.push_back(std::abs(floors.step(to) - floors.step(to - 1)));
  return median(std::move(bends));
}

bool has_levelled_off(const Floors& floors, const Shape& shape) {
  const std::size_t late = floors.last() - std::max<std::size_t>(1, floors.bytes.size() / 4);
  const double expected =
      std::max(0.0, floors.rate(0, late)) * (floors.times.back() - floors.times[late]);
  const double doubt = shape.fallen > 0 ? jitter_of(floors) : 0;
  if (floors.bytes.back() - floors.bytes[late] + doubt > kLeastLateRate * expected) return false;
  if (shape.fallen > 0) return true;
  // What grows in separate jumps may only be between two of them.
  std::size_t last_jump = 0;
  std::size_t longest_gap = 0;
  for (std::size_t to = 1; to <= floors.last(); ++to) {
    if (!floors.rises(to)) continue;
    if (last_jump != 0 && to == last_jump + 1) return true;
    if (last_jump != 0) longest_gap = std::max(longest_gap, to - last_jump);
    last_jump = to;
  }
  return floors.last() - last_jump > longest_gap;
}

// The median slope between any two floors, which a warm-up or a dip does not move.
double typical_rate(const Floors& floors) {
  std::vector<double> rates;
  for (std::size_t to = 1; to <= floors.last(); ++to) {
    for (std::size_t from = 0; from < to; ++from) rates.push_back(floors.rate(from, to));
  }
  const double rate = median(std::move(rates));
  return rate > 0 ? rate : floors.rate(0, floors.last());
}

bool is_beyond_chance(const BandHistory& band, const LeakContext& context, const Floors& floors,
                      const Shape& shape) {
  const double needed = kEvidenceForOneBand + std::log(static_cast<double>(context.bands));
  const double swing = band.peak - floors.bytes.back();
  if (band.fit.evidence() >= needed && floors.growth() >= 0.15 * swing) return true;
  if (band.fit.steps > 0 && std::pow(floors.growth(), 2) / (2 * band.fit.steps) >= needed)
    return true;
  const bool orderly =
      band.fit.fallen <= 0.05 * floors.growth() ||
      jitter_of(floors) <= 0.4 * floors.growth() / static_cast<double>(floors.last());
  if (orderly && shape.fallen == 0 && std::lgamma(static_cast<double>(shape.rises) + 2) >= needed)
    return true;
  return shape.fallen <= 0.1 * floors.growth() && floors.growth() >= kMostOfTheBand * band.peak &&
         floors.growth() >= std::min(65536.0, 0.01 * context.heap_peak);
}

std::optional<Leak> judge(const BandHistory& band, const LeakContext& context) {
  constexpr std::size_t kFewestFloors = 4;
  const double least = std::max(kLeastGrowth, 2 * band.error);
  if (band.floors.size() < kFewestFloors) return std::nullopt;
  const auto judged = band.floors.subspan(warm_up_windows(band.floors.size()));
  if (judged.back() - std::ranges::min(judged) < least) return std::nullopt;
  // Longer windows see the floor under longer teeth.
  for (std::size_t merged = 1; judged.size() / merged >= kFewestFloors; ++merged) {
    const Floors floors = judged_floors(band, merged);
    const Shape shape = shape_of(floors);
    const bool steady =
        shape.fallen <= 0.1 * floors.growth() || shape.concordance >= kLeastConcordance;
    if (floors.growth() < least || !steady) continue;
    if (shape.rises < 3 || has_levelled_off(floors, shape)) break;
    if (!is_beyond_chance(band, context, floors, shape)) {
      // A collector's teeth can be what hides the evidence.
      if (shape.fallen > 0.1 * floors.growth()) continue;
      break;
    }
    const double rate = typical_rate(floors);
    if (rate <= 0) break;
    return Leak{rate, std::max(floors.growth(), floors.bytes.back() - band.floors.front())};
  }
  return std::nullopt;
}

}  // namespace

double LineFit::slope() const {
  const double spread = count * xx - x * x;
  return spread > 0 ? (count * xy - x * y) / spread : 0;
}

double LineFit::evidence() const {
  const double spread = count * yy - y * y;
  // Below this, the spread is rounding error.
  if (slope() <= 0 || spread <= 1e-13 * y * y) return 0;
  const double explained = slope() * (count * xy - x * y) / spread;
  const double unexplained = std::max(1 - explained, 1e-12);
  // The Durbin-Watson ratio is 2 for independent noise, and falls towards 0 as it wanders.
  const double durbin_watson = steps * count / (unexplained * spread);
  const double independent = durbin_watson >= 1.5 ? 1 : durbin_watson / (4 - durbin_watson);
  return -(count * independent - 2) / 2 * std::log(unexplained);
}

std::optional<Leak> find_leak(const BandHistory& band, const LeakContext& context) {
  // A band can have a teardown of its own, as when forcing thunks turns them into stack.
  const std::span<const double> floors = band.floors;
  const std::size_t fewest = floors.size() - (floors.size() + 2) / 8;
  std::size_t kept = floors.size();
  while (kept > fewest && floors[kept - 1] < floors[kept - 2]) --kept;
  if (const std::optional<Leak> leak = judge(band, context)) return leak;
  if (kept == floors.size() || floors.back() > floors[kept - 1] - 0.05 * band.peak)
    return std::nullopt;
  // The last tooth of a long sawtooth looks the same, but has a fall before it.
  const auto warm_up = floors.first(warm_up_windows(kept) + 1);
  if (std::ranges::max(warm_up) > warm_up.back() + 0.1 * band.peak) return std::nullopt;
  std::optional<Leak> leak =
      judge({band.times.first(kept), floors.first(kept), {}, band.peak, band.error}, context);
  if (leak) leak->released = true;
  return leak;
}

}  // namespace dragnet::report
