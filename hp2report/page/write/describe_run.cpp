#include <algorithm>
#include <filesystem>

#include "hp2report/page/write/describe.hpp"

namespace dragnet::report::page {
namespace {

// One of a census's gauges, of which 0 means unknown.
std::vector<Reading> census_readings(const Profile& profile, std::int64_t Census::*gauge) {
  PeakSeries series;
  for (const Census& census : profile.censuses) {
    if (census.*gauge > 0) series.add(static_cast<std::uint64_t>(census.time * 1e9), census.*gauge);
  }
  return series.readings();
}

Json describe_gauges(const Report& report, Archive& archive) {
  const Profile& profile = report.profile;
  Json gauges = Json::array();
  const auto add = [&](std::string_view name, std::vector<Reading> readings) {
    std::erase_if(readings,
                  [&](const Reading& reading) { return !report.selection.covers(reading.time); });
    if (readings.empty()) return;
    gauges.push_back({{"name", name},
                      {"times", archive.reals(readings, &Reading::time)},
                      {"bytes", archive.integers(readings, &Reading::bytes)}});
  };
  add("Heap size", profile.heap_size.readings());
  add("Resident memory", census_readings(profile, &Census::resident));
  add("High-water mark", census_readings(profile, &Census::high_water));
  // Dragnet's live data is the top of the bands.
  if (!profile.is_dragnet()) add("Live data", profile.heap_live.readings());
  return gauges;
}

Json describe_notices(const Profile& profile) {
  Json notices = Json::array();
  for (const std::string& warning : profile.warnings) notices.push_back(printable(warning));
  return notices;
}

}  // namespace

Json describe_findings(const std::vector<Finding>& findings) {
  Json all = Json::array();
  for (const Finding& finding : findings) {
    Json one = {{"kind", name_of(finding.kind)},
                {"text", printable(finding.text)},
                {"advice", printable(finding.advice)},
                {"bands", finding.bands}};
    if (finding.state) one["state"] = name_of(*finding.state);
    if (finding.time) one["time"] = *finding.time;
    all.push_back(std::move(one));
  }
  return all;
}

Json describe_run(const Report& report, Draft& draft) {
  const Profile& profile = report.profile;
  const std::string file = profile.path == "-"
                               ? "standard input"
                               : std::filesystem::path(profile.path).filename().string();
  Json run = {{"file", printable(file)},
              {"job", printable(profile.job)},
              {"date", printable(profile.date)},
              {"runtime", printable(profile.runtime)},
              {"filters", printable(profile.run_filters)},
              {"native", profile.is_native()},
              {"damage", printable(profile.damage)},
              {"notices", describe_notices(profile)},
              {"from", report.selection.from},
              {"to", std::min(report.selection.to, profile.end_time)},
              {"findings", describe_findings(report.findings)},
              {"markers",
               {{"times", draft.archive.reals(report.markers, &Marker::time)},
                {"texts", draft.archive.texts(report.markers, &Marker::text)}}},
              {"gauges", describe_gauges(report, draft.archive)}};
  const bool has_bands = report.heap && !report.heap->present.empty();
  if (has_bands) run["heap"] = describe_heap(report, *report.heap, draft);
  if (report.hot_spots) run["time"] = describe_time(profile, *report.hot_spots, draft);
  if (report.hot_spots || (has_bands && profile.has_stacks))
    run["stacks"] = describe_stacks(profile, draft);
  if (report.parallel && (report.parallel->is_parallel() || report.parallel->collections > 0))
    run["parallel"] = describe_parallel(*report.parallel, draft.archive);
  return run;
}

}  // namespace dragnet::report::page
