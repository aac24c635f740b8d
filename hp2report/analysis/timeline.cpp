#include "hp2report/analysis/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "hp2report/analysis/leak.hpp"

namespace dragnet::report {
namespace {

// The foot of the peak on the side of `edge`: the point that best trades depth against distance,
// so that a spike's foot is beside it and a long climb's is where the climb began.
std::size_t foot_towards(const Profile& profile, const HeapAnalysis& heap, std::size_t edge) {
  constexpr double kCostOfDistance = 0.75;
  const auto [low, high] = std::minmax(edge, heap.peak);
  const std::span totals = std::span(heap.totals).subspan(low, high - low + 1);
  const auto depth = static_cast<double>(heap.peak_bytes - std::ranges::min(totals));
  const double reach = std::max(1e-9, std::abs(heap.time_of(profile, edge) - heap.peak_time));
  std::size_t foot = heap.peak;
  double best = 0;
  for (std::size_t at = low; at <= high && depth > 0; ++at) {
    const double score =
        static_cast<double>(heap.peak_bytes - heap.totals[at]) / depth -
        kCostOfDistance * std::abs(heap.time_of(profile, at) - heap.peak_time) / reach;
    if (score > best) std::tie(best, foot) = std::pair(score, at);
  }
  return foot;
}

// A last census that is lower than the one before may have been taken at exit.
std::size_t without_exit_census(const HeapAnalysis& heap, std::size_t end) {
  if (end - heap.steady_start < 2) return end;
  const bool needed = end - heap.steady_start == kFewestCensusesForLeaks;
  return heap.totals[end - 1] < heap.totals[end - 2] / (needed ? 2 : 1) ? end - 1 : end;
}

// A program that grows for most of its run, and lets go only as it finishes, has still leaked.
// Its teardown is a fall to less than half, without a rebound, that goes on until the end.
std::size_t without_teardown(const Profile& profile, const HeapAnalysis& heap, std::size_t end) {
  constexpr double kLongestTeardown = 0.4;  // of the run
  constexpr double kLongestAftermath = 0.1;
  const std::vector<std::int64_t>& totals = heap.totals;
  const auto left_after = [&](std::size_t at) {
    return heap.progress_of(profile, end - 1) - heap.progress_of(profile, at);
  };
  const double length = left_after(0);
  std::size_t earliest = end - 1;
  while (earliest > heap.steady_start && left_after(earliest - 1) <= kLongestTeardown * length)
    --earliest;
  const std::int64_t highest =
      std::ranges::max(std::span(totals).subspan(earliest, end - earliest));
  const std::int64_t drop = highest - totals[end - 1];
  if (drop <= highest / 2) return end;

  std::size_t top = end - 1;
  std::int64_t later = 0;  // the most that is still to come
  for (; totals[top] < highest - drop / 20; --top) {
    later = std::max(later, totals[top]);
    const bool has_ended = totals[top] <= totals[end - 1] + drop / 20;
    if (later - totals[top] > drop / 10 ||
        (has_ended && left_after(top) > kLongestAftermath * length))
      return end;
  }
  while (top > heap.steady_start && totals[top - 1] > totals[top]) --top;
  return top >= earliest ? top + 1 : end;
}

// A run that is shorter than its interval may have censuses only while it grows, and then at exit.
bool saw_only_the_start(const Profile& profile, const HeapAnalysis& heap) {
  const double seen = heap.time_of(profile, heap.steady_end - 1);
  const double unseen = heap.time_of(profile, heap.totals.size() - 1) - seen;
  return !profile.byte_clock && seen < profile.interval && unseen > 2 * seen / 3;
}

}  // namespace

void find_landmarks(const Profile& profile, HeapAnalysis& heap) {
  const std::vector<std::int64_t>& totals = heap.totals;
  heap.peak = static_cast<std::size_t>(std::ranges::max_element(totals) - totals.begin());
  heap.peak_bytes = totals[heap.peak];
  heap.peak_time = heap.time_of(profile, heap.peak);

  // A .hp file opens and closes with an empty census.
  const auto is_empty = [&](std::size_t at) { return profile.censuses[heap.first + at].live == 0; };
  std::size_t end = totals.size();
  while (end > heap.peak + 1 && is_empty(end - 1)) --end;
  while (heap.steady_start < heap.peak && is_empty(heap.steady_start)) ++heap.steady_start;
  const bool reaches_exit = heap.first + totals.size() == profile.censuses.size();
  heap.shown_end = reaches_exit ? without_exit_census(heap, end) : end;
  heap.steady_end = reaches_exit ? without_teardown(profile, heap, heap.shown_end) : end;
  heap.rise_start = foot_towards(profile, heap, heap.steady_start);
  heap.fall_end = foot_towards(profile, heap, heap.shown_end - 1);
  heap.can_judge_leaks = leak_windows(profile, heap).size() >= kFewestCensusesForLeaks &&
                         !saw_only_the_start(profile, heap);
}

std::vector<std::size_t> leak_windows(const Profile& profile, const HeapAnalysis& heap) {
  const double start = heap.progress_of(profile, heap.steady_start);
  const double length = heap.progress_of(profile, heap.steady_end - 1) - start;
  const bool few = heap.steady_end - heap.steady_start <= kLeakWindows;
  std::vector<std::size_t> starts = {heap.steady_start};
  std::size_t window = 0;
  for (std::size_t at = heap.steady_start + 1; at < heap.steady_end && length > 0; ++at) {
    const auto next =
        static_cast<std::size_t>((heap.progress_of(profile, at) - start) / length * kLeakWindows);
    if (few || std::min(next, kLeakWindows - 1) > window) starts.push_back(at);
    window = next;
  }
  return starts;
}

std::vector<double> census_weights(const Profile& profile) {
  const std::vector<Census>& censuses = profile.censuses;
  std::vector<double> weights(censuses.size());
  for (std::size_t at = 1; at < censuses.size(); ++at) {
    const double half = (censuses[at].time - censuses[at - 1].time) / 2;
    weights[at - 1] += half;
    weights[at] += half;
  }
  // The heap was empty at time 0, but a log that starts in mid-run says nothing of its past.
  if (censuses.size() == 1) weights[0] = censuses[0].time / 2;
  if (censuses.size() > 1) weights[0] += std::min(censuses[0].time / 2, weights[0]);
  return weights;
}

std::vector<std::size_t> bucket_peaks(const Profile& profile, const HeapAnalysis& heap,
                                      std::size_t buckets) {
  const std::size_t count = heap.totals.size();
  std::vector<std::size_t> peaks;
  if (count == 0 || buckets == 0) return peaks;
  const double start = heap.time_of(profile, 0);
  const double length = std::max(1e-12, heap.time_of(profile, count - 1) - start);
  std::size_t current = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const double share = (heap.time_of(profile, at) - start) / length;
    const std::size_t bucket =
        count <= buckets
            ? at
            : std::min(buckets - 1, static_cast<std::size_t>(share * static_cast<double>(buckets)));
    if (peaks.empty() || bucket != current) {
      peaks.push_back(at);
    } else if (heap.totals[at] > heap.totals[peaks.back()]) {
      peaks.back() = at;
    }
    current = bucket;
  }
  return peaks;
}

}  // namespace dragnet::report
