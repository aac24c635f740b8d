#include "hp2report/analysis/findings.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hp2report/base/text.hpp"
#include "hp2report/native/native.hpp"
#include "hp2report/native/native_log.hpp"
#include "hp2report/native/roll_up.hpp"

namespace dragnet::report::native {
namespace {

constexpr double kNotableShare = 0.1;

// Waste that was touched as it was freed may have been read after all, so the usual cure needs
// care.
void tell_last_touches(Report& report, const NativeLog& log) {
  struct Touches {
    double bytes = 0;
    double byte_seconds = 0;
  };
  const HeapAnalysis& heap = *report.heap;
  if (heap.grouping.by_state) return;
  absl::flat_hash_map<std::uint32_t, Index> band_of_id;
  for (Index cell = 0; cell < report.profile.cells.size(); ++cell) {
    band_of_id[report.profile.cells[cell].id] = heap.grouping.band_of[cell];
  }
  std::map<Index, Touches> by_band;
  for (const format::native::LastTouchRow& row : log.last_touches) {
    const auto band = band_of_id.find(row.cell);
    if (band == band_of_id.end()) continue;
    const auto bytes = static_cast<double>(row.bytes);
    by_band[band->second].bytes += bytes;
    by_band[band->second].byte_seconds += bytes * static_cast<double>(row.idle_milliseconds) / 1e3;
  }
  for (Finding& finding : report.findings) {
    if (finding.kind != FindingKind::waste || finding.bands.size() != 1) continue;
    const Touches& touches = by_band[finding.bands[0]];
    const StateAreas& areas = heap.figures[finding.bands[0]].states;
    if (finding.state == State::lag || touches.bytes <= 0 ||
        touches.byte_seconds < 0.25 * (areas[State::drag] + areas[State::void_])) {
      continue;
    }
    if (!finding.advice.empty()) finding.advice += ' ';
    finding.advice +=
        fmt::format("Idle for {}, then touched as it was freed: a destructor, or one final pass.",
                    show_duration(touches.byte_seconds / touches.bytes));
  }
}

void tell_callers(Report& report) {
  const HeapAnalysis& heap = report.culprits();
  if (heap.grouping.view != View::site || !heap.states.is_all() ||
      heap.totals.size() != report.profile.censuses.size()) {
    return;
  }
  double small = 0;
  std::size_t sites = 0;
  for (const Index band : heap.present) {
    if (heap.figures[band].byte_seconds >= kSmallSite * heap.byte_seconds) continue;
    small += heap.figures[band].byte_seconds / heap.byte_seconds;
    ++sites;
  }
  if (small < 0.4) return;
  std::vector<std::string> parts;
  for (const Caller& caller : roll_up(report.profile, kSmallSite).callers) {
    if (parts.size() == 3) break;
    const CostCentre& centre = report.profile.cost_centres[caller.cost_centre];
    parts.push_back(fmt::format("{} under {}", show_share(caller.share),
                                mention(centre.label, centre.location)));
  }
  if (parts.empty()) return;
  report.findings.push_back(
      {FindingKind::note,
       fmt::format("{} of all byte-seconds are spread over {}: {}.", show_share(small),
                   show_count(sites, "small site", "small sites"), fmt::join(parts, ", ")),
       "--roll-up shows them by caller, and --focus FUNCTION opens one."});
}

std::string how_to_name(const Module& module, Detail detail) {
  if (detail == Detail::nothing) {
    return fmt::format(
        "{} is missing here, or has been rebuilt. Report where that build is, or give its folder "
        "with --debug-dir.",
        module.path);
  }
  const bool is_packaged =
      module.path.starts_with("/usr/") && !module.path.starts_with("/usr/local/");
  if (is_packaged) {
    return fmt::format(
        "Install its debug symbols (on Debian, find-dbgsym-packages {} names them) and report this "
        "log again.",
        module.path);
  }
  return detail == Detail::all_symbols
             ? "Build it with -g, or for Rust with debug = true."
             : "Build it with -g and do not strip it, or give its debug file's folder with "
               "--debug-dir.";
}

void tell_missing_lines(Report& report, const NativeLog& log) {
  const HeapAnalysis& heap = report.culprits();
  if (heap.grouping.view != View::site) return;
  std::map<std::string_view, double> unplaced;
  for (const Index band : heap.present) {
    if (!heap.grouping.bands[band].location.empty()) continue;
    const Site& site =
        report.profile.sites[report.profile.cells[heap.grouping.bands[band].cell].site];
    unplaced[site.module] += heap.figures[band].byte_seconds / heap.byte_seconds;
  }
  if (unplaced.empty()) return;
  const auto [name, share] =
      *std::ranges::max_element(unplaced, {}, [](const auto& entry) { return entry.second; });
  if (share < kNotableShare) return;
  for (const auto& [id, frame] : log.frames) {
    const Module& module = log.modules.at(frame.module);
    if (module.name != name || module.path.empty()) continue;
    report.findings.push_back(
        {FindingKind::note,
         fmt::format("{} of the heap comes from code in {} that has no {}.", show_share(share),
                     name,
                     frame.name.detail >= Detail::all_symbols ? "source lines" : "debug symbols"),
         how_to_name(module, frame.name.detail)});
    return;
  }
}

// The first era builds a block, and only a later one can find it idle.
void tell_short_run(Report& report) {
  const Profile& profile = report.profile;
  if (!profile.has_biography || !profile.finished || profile.end_time >= 3 * profile.interval ||
      profile.interval <= 0.001) {
    return;
  }
  report.findings.push_back(
      {FindingKind::note, "The run was too short to judge waste: that takes several eras.",
       fmt::format("Run it with dragnet -i {:.1g}.", std::max(0.001, profile.end_time / 20))});
}

}  // namespace

void add_findings(Report& report) {
  if (!report.profile.native_log || !report.heap || report.heap->byte_seconds <= 0) return;
  const NativeLog& log = *report.profile.native_log;
  tell_last_touches(report, log);
  tell_callers(report);
  tell_missing_lines(report, log);
  tell_short_run(report);
}

}  // namespace dragnet::report::native
