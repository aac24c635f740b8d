#include "hp2report/analysis/report.hpp"

#include <cmath>

#include "hp2report/analysis/findings.hpp"
#include "hp2report/base/refusal.hpp"

namespace dragnet::report {
namespace {

void refuse_what_needs_a_heap(const Profile& profile, const Selection& selection) {
  const bool is_prof = profile.format != FileFormat::eventlog;
  if (is_prof && (selection.from > 0 || !std::isinf(selection.to))) {
    throw Refusal(
        "a .prof file has only totals, so --from and --to cannot apply; the eventlog of +RTS -p -l "
        "has times");
  }
  if (selection.states ||
      (selection.view && !(profile.time && selection.view == View::cost_centre))) {
    throw Refusal(
        "it has no heap samples for --by or --only to work on; run with +RTS -hi -l, or another -h "
        "flag");
  }
}

}  // namespace

Report make_report(const Profile& profile, const Selection& selection) {
  Report report{profile, selection};
  if (profile.has_heap()) {
    const HeapAnalysis& heap = report.heap.emplace(analyse_heap(profile, selection));
    if (heap.grouping.by_state)
      report.sites =
          analyse_heap(profile, selection, group(profile, View::site, selection.grouping));
    if (heap.peak_bytes > 0) {
      Phase phase = phase_at(profile, heap.peak_time);
      report.peak_phase = std::move(phase.name);
      report.peak_in_phase = phase.open;
    }
    add_heap_findings(report, report.findings);
  } else {
    refuse_what_needs_a_heap(profile, selection);
  }
  if (profile.time) report.hot_spots = find_hot_spots(profile, selection);
  const auto has_sparks = [](const auto& capability) { return capability.second.created > 0; };
  if (!profile.schedule.events.empty() ||
      std::ranges::any_of(profile.schedule.capabilities, has_sparks)) {
    report.parallel = analyse_parallelism(profile, selection);
  }
  report.markers = select_markers(profile, selection);
  add_run_findings(report, report.findings);
  return report;
}

}  // namespace dragnet::report
