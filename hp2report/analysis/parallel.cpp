#include "hp2report/analysis/parallel.hpp"

#include <algorithm>
#include <map>

#include "hp2report/analysis/schedule_sweep.hpp"

namespace dragnet::report {
namespace {

// `start` and `end` are in buckets.
void spread(std::vector<float>& shares, double start, double end) {
  for (auto bucket = static_cast<std::size_t>(start); bucket < shares.size(); ++bucket) {
    const auto edge = static_cast<double>(bucket);
    if (edge >= end) break;
    shares[bucket] += static_cast<float>(std::min(end, edge + 1) - std::max(start, edge));
  }
}

void add_run(ConjunctionFigures& figures, const ConjunctionRun& run) {
  ++figures.runs;
  figures.sparks += run.sparks;
  figures.stolen += run.stolen;
  figures.barrier_wait += run.barrier_wait;
  figures.future_wait += run.future_wait;
  if (!run.outermost) return;
  figures.elapsed += run.end - run.start;
  figures.work += run.work;
}

}  // namespace

double ParallelAnalysis::busy() const {
  double running = 0;
  for (const CapabilityActivity& activity : capabilities) running += activity.running;
  return to > from ? running / (to - from) : 0;
}

ParallelAnalysis analyse_parallelism(const Profile& profile, const Selection& selection) {
  ParallelAnalysis analysis;
  analysis.from = std::min(selection.from, profile.end_time);
  analysis.to = std::clamp(selection.to, analysis.from, profile.end_time);
  std::vector<std::size_t> place_of;
  for (const auto& [number, sparks] : profile.schedule.capabilities) {
    place_of.resize(number + 1, analysis.capabilities.size());
    analysis.capabilities.push_back({number, 0, 0, 0, sparks, std::vector<float>(kActivityBuckets),
                                     std::vector<float>(kActivityBuckets)});
    for (const auto& [name, count] : kSparkFates) analysis.sparks.*count += sparks.*count;
  }

  const double length = analysis.to - analysis.from;
  double collecting_until = -1;
  const auto take_span = [&](const ActivitySpan& span) {
    const double start = std::max(span.start, analysis.from);
    const double end = std::min(span.end, analysis.to);
    if (end <= start) return;
    CapabilityActivity& activity = analysis.capabilities[place_of[span.capability]];
    (span.collecting ? activity.collecting : activity.running) += end - start;
    const auto in_buckets = [&](double time) {
      return (time - analysis.from) / length * kActivityBuckets;
    };
    spread(span.collecting ? activity.collecting_share : activity.running_share, in_buckets(start),
           in_buckets(end));
    if (!span.collecting) return;
    // Every capability logs a parallel collection.
    if (start >= std::exchange(collecting_until, end)) ++analysis.collections;
    analysis.longest_pause = std::max(analysis.longest_pause, end - start);
  };
  std::map<std::uint32_t, ConjunctionFigures> conjunctions;
  sweep_schedule(profile, take_span, [&](const ConjunctionRun& run) {
    if (selection.covers(run.start)) add_run(conjunctions[run.name], run);
  });

  for (CapabilityActivity& activity : analysis.capabilities) {
    activity.idle = std::max(0.0, length - activity.running - activity.collecting);
  }
  for (auto& [name, figures] : conjunctions) {
    figures.name = conjunction_name(profile, name);
    analysis.conjunctions.push_back(std::move(figures));
  }
  std::ranges::stable_sort(analysis.conjunctions, std::greater(), &ConjunctionFigures::elapsed);
  return analysis;
}

}  // namespace dragnet::report
