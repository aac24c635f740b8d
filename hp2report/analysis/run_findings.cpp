#include <fmt/core.h>

#include <algorithm>

#include "hp2report/analysis/findings.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

void add_hottest(const Profile& profile, const HotSpots& spots, std::vector<Finding>& findings) {
  const auto is_work = [&](const HotSpot& spot) {
    return profile.cost_centres[spot.cost_centre].label != "IDLE";
  };
  const auto named = [&](const HotSpot& spot) {
    const CostCentre& centre = profile.cost_centres[spot.cost_centre];
    return mention(frame_name(centre), centre.location);
  };
  const auto slowest = std::ranges::find_if(spots.by_time, is_work);
  const auto hungriest = std::ranges::find_if(spots.by_allocation, is_work);
  if (slowest == spots.by_time.end()) return;
  const bool timed = slowest->own.ticks > 0 && spots.total.ticks > 0;
  std::string text;
  if (timed)
    text = fmt::format("{} takes {} of the time", named(*slowest),
                       show_share(slowest->own.ticks / spots.total.ticks));
  if (hungriest->own.allocated > 0 && spots.total.allocated > 0) {
    const bool same = timed && hungriest->cost_centre == slowest->cost_centre;
    text += fmt::format("{} does {} of the allocation, {}",
                        same ? " and" : (timed ? "; " : "") + named(*hungriest),
                        show_share(hungriest->own.allocated / spots.total.allocated),
                        show_bytes(hungriest->own.allocated));
  }
  if (text.empty()) return;
  constexpr double kEnoughTicks = 100;
  findings.push_back({FindingKind::time, text + '.',
                      spots.total.ticks >= kEnoughTicks
                          ? ""
                          : fmt::format("With {} the times say little: profile a longer run.",
                                        show_count(static_cast<std::uint64_t>(spots.total.ticks),
                                                   "tick", "ticks"))});
}

std::string spark_advice(const SparkFates& sparks) {
  const auto most = [&](std::uint64_t count) { return count > sparks.created / 2; };
  if (most(sparks.overflowed))
    return "Most sparks overflowed their pool: spark fewer, larger pieces.";
  if (most(sparks.dud)) return "Most sparks were already evaluated when they were made.";
  if (most(sparks.fizzled))
    return "Most sparks fizzled: their value was needed before anyone took them.";
  if (most(sparks.collected)) return "Most sparks were collected: nothing used their value.";
  return "";
}

void add_parallelism(const ParallelAnalysis& parallel, std::vector<Finding>& findings) {
  const auto count = static_cast<double>(parallel.capabilities.size());
  double collecting = 0;
  for (const CapabilityActivity& activity : parallel.capabilities)
    collecting += activity.collecting;
  const double collecting_share =
      parallel.to > parallel.from ? collecting / (count * (parallel.to - parallel.from)) : 0;
  if (count < 2 || parallel.busy() == 0) return;
  Finding finding{
      FindingKind::parallel,
      fmt::format("On average {:.1f} of {} capabilities ran the program", parallel.busy(), count)};
  if (collecting_share >= 0.05)
    finding.text += fmt::format("; collection took {} of their time", show_share(collecting_share));
  finding.text += '.';
  if (parallel.busy() < 0.75 * count) finding.advice = spark_advice(parallel.sparks);
  findings.push_back(std::move(finding));
}

void add_missing_samples(const Report& report, std::vector<Finding>& findings) {
  const Profile& profile = report.profile;
  const bool asked = profile.format == FileFormat::hp || profile.interval > 0 ||
                     profile.is_native() || profile.breakdown != View::label;
  if (profile.format == FileFormat::prof_text || profile.format == FileFormat::prof_json) return;
  if (std::ranges::any_of(profile.censuses, [](const Census& census) { return census.live > 0; })) {
    if (report.heap->peak_bytes == 0)
      findings.push_back({FindingKind::note, "Nothing matches the selection."});
  } else if (!asked) {
    findings.push_back(
        {FindingKind::note, "The log has no heap samples.",
         profile.runtime.starts_with("mmc")
             ? "Mercury writes none; GHC and Dragnet do with +RTS -hT -l."
         : profile.is_dragnet()
             ? "Run with +RTS -hi -l."
             : "Run with +RTS -hT -l, or -hi -l for source lines (build with -finfo-table-map)."});
  } else if (profile.truncated()) {
    findings.push_back({FindingKind::note, "The file stops before its first heap sample.",
                        "GHC writes -hb samples only when the program exits."});
  } else {
    findings.push_back(
        {FindingKind::note,
         "The run ended before a census found anything, so there are no heap samples.",
         profile.is_native() ? "Take them more often, as with dragnet -i 0.01."
                             : "Take them more often, as with +RTS -i0.001."});
  }
}

void add_missing_names(const Report& report, std::vector<Finding>& findings) {
  const Profile& profile = report.profile;
  const double share = report.culprits().unnamed_share;
  if (share == 0 || profile.is_native()) return;
  std::string_view advice = "Libraries built without -finfo-table-map have no IPE records.";
  if (profile.format == FileFormat::hp) {
    advice =
        "A .hp file has no IPE records: build with -finfo-table-map, run with +RTS -hi -l, and "
        "read the eventlog.";
  } else if (profile.is_dragnet()) {
    advice = "Run with trace class I on, as -l has it, to log IPE records.";
  } else if (profile.ipe_records == 0) {
    advice =
        "The log has no IPE records: build with -finfo-table-map -fdistinct-constructor-tables.";
  }
  findings.push_back(
      {FindingKind::note,
       fmt::format("{} of the heap is unnamed, and shown by address.", show_share(share)),
       std::string(advice)});
}

}  // namespace

void add_run_findings(const Report& report, std::vector<Finding>& findings) {
  if (report.hot_spots) add_hottest(report.profile, *report.hot_spots, findings);
  if (report.parallel) add_parallelism(*report.parallel, findings);
  add_missing_samples(report, findings);
  if (report.heap) add_missing_names(report, findings);
  for (const std::string& notice : report.profile.notices)
    findings.push_back({FindingKind::note, notice});
}

}  // namespace dragnet::report
