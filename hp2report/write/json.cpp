#include "hp2report/write/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "hp2report/analysis/findings.hpp"

namespace dragnet::report {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Called for every key, so that the library's templates are expanded only here.
[[gnu::noinline]] void put(Json& object, const char* key, Json value) {
  object[key] = std::move(value);
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(std::int64_t bytes) { return bytes == 0 ? Json() : Json(bytes); }

Json named(const std::string& name, const std::string& location) {
  Json object;
  put(object, "name", name);
  put(object, "location", or_null(location));
  return object;
}

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert, std::size_t most = 0) {
  Json list = Json::array();
  for (const auto& item : items) {
    if (most != 0 && list.size() == most) break;
    list.push_back(convert(item));
  }
  return list;
}

void put_states(Json& object, const StateAreas& areas) {
  for (const State state : kStates) put(object, name_of(state).data(), areas[state]);
}

Json band_json(const Profile& profile, const HeapAnalysis& heap, Index index) {
  const Band& band = heap.grouping.bands[index];
  const BandFigures& figures = heap.figures[index];
  Json object = named(band.name, band.location);
  put(object, "label", band.label);
  put(object, "detail", or_null(band.detail));
  put(object, "peak_bytes", figures.peak_bytes);
  put(object, "peak_time", figures.peak_time);
  put(object, "bytes_at_peak", figures.bytes_at_peak);
  if (profile.estimates) put(object, "error_at_peak", std::round(figures.error_at_peak));
  put(object, "rise_into_peak", figures.bytes_at_peak - figures.bytes_before);
  put(object, "fall_after_peak", figures.bytes_at_peak - figures.bytes_after);
  put(object, "bytes_at_end", figures.bytes_at_end);
  put(object, "bytes_per_second", figures.bytes_per_second);
  if (profile.is_dragnet()) put(object, "allocated_bytes", figures.allocated);
  put(object, "byte_seconds", figures.byte_seconds);
  if (profile.has_biography) put_states(object, figures.states);
  return object;
}

void put_waste(Json& object, const Report& report) {
  const HeapAnalysis& heap = report.culprits();
  put(object, "waste_share", heap.waste_share());
  Json states;
  put_states(states, heap.state_areas);
  put(object, "biography", std::move(states));
  const auto wasters = largest(heap, heap.present.size(),
                               [](const BandFigures& band) { return band.states.waste(); });
  const auto waster = [&heap](Index band) {
    const StateAreas& areas = heap.figures[band].states;
    Json entry = named(heap.grouping.bands[band].name, heap.grouping.bands[band].location);
    put(entry, "wasted_byte_seconds", areas.waste());
    put(entry, "state", name_of(areas.worst()));
    put(entry, "cure", cure_for(heap, band));
    return entry;
  };
  put(object, "waste", list_of(wasters, waster, report.selection.bands));
}

void put_heap(Json& object, const Report& report) {
  const Profile& profile = report.profile;
  const HeapAnalysis& heap = *report.heap;
  put(object, "view", name_of(heap.grouping.view));
  put(object, "views", list_of(views_of(profile), [](View view) { return name_of(view); }));
  put(object, "only", heap.states.is_all() ? Json() : Json(heap.states.names()));
  put(object, "run_filters", or_null(profile.run_filters));
  put(object, "samples", heap.totals.size());
  put(object, "bands", heap.present.size());
  put(object, "peak_bytes", heap.peak_bytes);
  if (profile.estimates) put(object, "peak_error", std::round(heap.peak_error));
  put(object, "peak_time", heap.peak_time);
  put(object, "peak_phase", or_null(report.peak_phase));
  put(object, "high_water_bytes", or_null(heap.high_water));
  if (!heap.present.empty()) {
    const Index top =
        std::ranges::max(heap.present, {}, [&heap](Index band) { return heap.figures[band].sum; });
    put(object, "top_band", heap.grouping.bands[top].label);
  }
  put(object, "byte_seconds", heap.byte_seconds);
  put(object, "unnamed_share", heap.unnamed_share);
  put(object, "still_growing", heap.can_judge_leaks ? Json(heap.still_growing) : Json());
  const HeapAnalysis& culprits = report.culprits();
  put(object, "leaks", list_of(culprits.leaks, [&culprits](Index band) {
        Json leak =
            named(culprits.grouping.bands[band].name, culprits.grouping.bands[band].location);
        put(leak, "bytes_per_second", culprits.figures[band].bytes_per_second);
        put(leak, "growth_bytes", culprits.figures[band].growth);
        return leak;
      }));
  if (profile.has_biography) put_waste(object, report);
  put(object, "top", list_of(heap.top, [&](Index band) { return band_json(profile, heap, band); }));
}

void put_time(Json& object, const Report& report) {
  const TimeTotals& totals = *report.profile.time;
  const HotSpots& spots = *report.hot_spots;
  put(object, "total_ticks",
      report.profile.ticks.empty() ? totals.ticks : static_cast<std::uint64_t>(spots.total.ticks));
  put(object, "total_alloc_bytes", totals.allocated);
  put(object, "total_seconds", totals.seconds);
  put(object, "nodes", totals.nodes);
  const auto spot_json = [&](const HotSpot& spot) {
    const CostCentre& centre = report.profile.cost_centres[spot.cost_centre];
    Json entry = named(centre.label, centre.location);
    put(entry, "module", centre.module);
    put(entry, "entries", spot.own.entries);
    put(entry, "ticks", std::round(spot.own.ticks));
    put(entry, "alloc_bytes", std::round(spot.own.allocated));
    put(entry, "inherited_ticks", std::round(spot.inherited.ticks));
    put(entry, "inherited_alloc_bytes", std::round(spot.inherited.allocated));
    return entry;
  };
  put(object, "hottest_by_time", list_of(spots.by_time, spot_json, report.selection.bands));
  put(object, "hottest_by_alloc", list_of(spots.by_allocation, spot_json, report.selection.bands));
}

Json sparks_json(const SparkFates& sparks) {
  Json object;
  for (const auto& [name, count] : kSparkFates) put(object, name, sparks.*count);
  return object;
}

Json parallel_json(const ParallelAnalysis& parallel) {
  Json object;
  put(object, "busy_capabilities", parallel.busy());
  put(object, "collections", parallel.collections);
  put(object, "longest_pause", parallel.longest_pause);
  put(object, "sparks", sparks_json(parallel.sparks));
  put(object, "capabilities",
      list_of(parallel.capabilities, [](const CapabilityActivity& activity) {
        Json entry;
        put(entry, "capability", activity.capability);
        put(entry, "running", activity.running);
        put(entry, "collecting", activity.collecting);
        put(entry, "idle", activity.idle);
        put(entry, "sparks", sparks_json(activity.sparks));
        return entry;
      }));
  put(object, "conjunctions",
      list_of(parallel.conjunctions, [](const ConjunctionFigures& conjunction) {
        Json entry;
        put(entry, "name", conjunction.name);
        put(entry, "runs", conjunction.runs);
        put(entry, "sparks", conjunction.sparks);
        put(entry, "stolen", conjunction.stolen);
        put(entry, "elapsed", conjunction.elapsed);
        put(entry, "work", conjunction.work);
        put(entry, "speed_up", conjunction.speed_up());
        put(entry, "barrier_wait", conjunction.barrier_wait);
        put(entry, "future_wait", conjunction.future_wait);
        return entry;
      }));
  return object;
}

Json finding_json(const Finding& finding) {
  Json object;
  put(object, "kind", name_of(finding.kind));
  put(object, "text", finding.text);
  put(object, "advice", or_null(finding.advice));
  return object;
}

Json report_json(const Report& report) {
  const Profile& profile = report.profile;
  const bool is_eventlog = profile.format == FileFormat::eventlog;
  Json object;
  put(object, "kind", report.heap ? "heap" : is_eventlog ? "events" : "time");
  put(object, "file", profile.path);
  put(object, "job", or_null(profile.job));
  put(object, "date", or_null(profile.date));
  put(object, "runtime", or_null(profile.runtime));
  put(object, "truncated", profile.truncated());
  put(object, "damage", or_null(profile.damage));
  put(object, "warnings", profile.warnings);
  put(object, "notices", profile.notices);
  put(object, "seconds", profile.end_time);
  if (is_eventlog) {
    put(object, "events", profile.events);
    put(object, "ipe_records", profile.ipe_records);
    put(object, "estimates", profile.estimates);
    if (profile.allocated > 0) put(object, "allocated_bytes", profile.allocated);
    if (const Footprint footprint = footprint_of(report); footprint.bytes > 0) {
      put(object, footprint.name == "heap size" ? "heap_size_bytes" : "resident_bytes",
          footprint.bytes);
    }
    if (const std::vector<Reading> live = profile.heap_live.readings(); !live.empty()) {
      put(object, "live_bytes", std::ranges::max(live, {}, &Reading::bytes).bytes);
    }
  }
  put(object, "findings", list_of(report.findings, finding_json));
  if (report.heap) put_heap(object, report);
  if (report.hot_spots) put_time(object, report);
  if (report.parallel) put(object, "parallel", parallel_json(*report.parallel));
  put(object, "markers", list_of(report.markers, [](const Marker& marker) {
        Json entry;
        put(entry, "time", marker.time);
        put(entry, "text", marker.text);
        return entry;
      }));
  return object;
}

template <class Value>
Json compared_json(const Compared<Value>& value) {
  Json object;
  put(object, "before", value.before);
  put(object, "after", value.after);
  if constexpr (!std::is_same_v<Value, bool>) put(object, "change", value.change());
  return object;
}

}  // namespace

std::string json_of(const Report& report) { return dumped(report_json(report), 2); }

std::string json_of(const Diff& diff) {
  const std::size_t most = diff.after.selection.bands;
  Json object;
  put(object, "kind", "diff");
  put(object, "findings", list_of(diff.findings, finding_json));
  if (diff.before.heap && diff.after.heap) {
    const bool biographies = diff.before.profile.has_biography && diff.after.profile.has_biography;
    const auto change_json = [biographies](const BandChange& band) {
      Json entry = named(band.name, band.location);
      put(entry, "peak_bytes", compared_json(band.peak_bytes));
      put(entry, "byte_seconds", compared_json(band.byte_seconds));
      if (biographies) put(entry, "waste", compared_json(band.waste));
      put(entry, "leaks", compared_json(band.leaks));
      put(entry, "within_error", band.is_noise());
      return entry;
    };
    put(object, "peak_bytes",
        compared_json<std::int64_t>({diff.before.heap->peak_bytes, diff.after.heap->peak_bytes}));
    put(object, "changes", list_of(diff.bands, change_json, most));
  }
  if (diff.before.hot_spots && diff.after.hot_spots) {
    const auto change_json = [](const CostChange& cost) {
      Json entry = named(cost.name, cost.location);
      put(entry, "seconds", compared_json(cost.seconds));
      put(entry, "alloc_bytes", compared_json(cost.allocated));
      return entry;
    };
    put(object, "cost_changes", list_of(diff.costs, change_json, most));
  }
  put(object, "before", report_json(diff.before));
  put(object, "after", report_json(diff.after));
  return dumped(object, 2);
}

std::string json_of(const std::vector<Verdict>& verdicts) {
  Json object;
  put(object, "kind", "check");
  put(object, "passed", all_passed(verdicts));
  put(object, "checks", list_of(verdicts, [](const Verdict& verdict) {
        Json entry;
        put(entry, "check", verdict.check);
        put(entry, "passed", verdict.passed);
        put(entry, "value", verdict.value);
        put(entry, "limit", verdict.limit);
        put(entry, "text", verdict.text);
        put(entry, "culprits", list_of(verdict.culprits, [&verdict](const Culprit& culprit) {
              Json band = named(culprit.name, culprit.location);
              put(band, verdict.culprit_unit.c_str(), culprit.value);
              return band;
            }));
        return entry;
      }));
  return dumped(object, 2);
}

std::string json_string(std::string_view text) { return dumped(text, -1); }

}  // namespace dragnet::report
