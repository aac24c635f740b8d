#include "hp2report/write/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hp2report/analysis/findings.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

void add_row(Table& table, std::initializer_list<std::string> cells) {
  auto column = table.begin();
  for (const std::string& cell : cells) (column++)->cells.push_back(cell);
}

template <class Item>
std::span<const Item> first_rows(const std::vector<Item>& items, std::size_t rows) {
  return std::span(items).first(std::min(rows, items.size()));
}

std::string share_of(double part, double whole) {
  return whole > 0 ? show_share(part / whole) : "";
}

std::string file_and_line(std::string_view location) {
  const SourceLine place = source_line(location);
  return place.line == 0 ? std::string(location) : fmt::format("{}:{}", place.file, place.line);
}

std::string heading_for(View view) {
  constexpr std::array<std::string_view, kViewNames.size()> kHeadings = {
      "STACK",        "COST CENTRE", "MODULE",  "TYPE", "CLOSURE", "CLOSURE TYPE",
      "ALLOCATED BY", "STATE",       "HELD BY", "ERA",  "BAND"};
  return std::string(kHeadings[static_cast<std::size_t>(view)]);
}

// Unless an order is asked for: what made the peak, and whatever else was ever as large.
std::vector<Index> bands_to_list(const Report& report, const HeapAnalysis& heap, std::size_t rows,
                                 bool brief) {
  if (report.selection.order || report.selection.reverse) {
    const auto shown = first_rows(heap.top, rows);
    return {shown.begin(), shown.end()};
  }
  std::vector<Index> bands = largest(heap, rows, [&](const BandFigures& band) {
    return brief && band.peak_bytes < heap.peak_bytes / 1000 &&
                   band.peak_bytes < heap.figures[heap.present[0]].peak_bytes / 100
               ? 0
               : static_cast<double>(band.peak_bytes);
  });
  std::ranges::stable_sort(bands, std::greater(),
                           [&](Index band) { return heap.figures[band].bytes_at_peak; });
  return bands;
}

std::string waste_cell(const HeapAnalysis& heap, const BandFigures& band) {
  if (heap.grouping.view == View::biography || band.states.waste() < 0.005 * band.byte_seconds ||
      band.byte_seconds == 0)
    return "";
  const State worst = band.states.worst();
  return fmt::format("{:>4} {}", show_share(band.states[worst] / band.byte_seconds),
                     waste_word(heap, worst));
}

}  // namespace

Table band_table(const Report& report, const HeapAnalysis& heap, std::size_t rows, bool brief) {
  const View view = heap.grouping.view;
  // A function's own name comes after its namespaces, and a stripped one's caller after its offset.
  const Fit name_fit =
      report.profile.is_native() && view == View::site ? Fit::keep_end : Fit::keep_start;
  Table table = {{"AT PEAK"},
                 {"ERROR"},
                 {"SHARE"},
                 {"OWN PEAK"},
                 {"GROWTH"},
                 {"WASTED", Fit::word},
                 {heading_for(view), name_fit},
                 {"TYPE", Fit::aside},
                 {"WHERE", Fit::keep_end}};
  const std::vector<Index> bands = bands_to_list(report, heap, rows, brief);
  const bool peaks_differ = std::ranges::any_of(bands, [&](Index band) {
    const BandFigures& figures = heap.figures[band];
    return figures.peak_bytes - figures.bytes_at_peak >
           std::min(heap.peak_bytes / 20, figures.peak_bytes / 2);
  });
  for (const Index index : bands) {
    const Band& band = heap.grouping.bands[index];
    const BandFigures& figures = heap.figures[index];
    const auto at_peak = static_cast<double>(figures.bytes_at_peak);
    const bool shows_rate = figures.leaks || report.selection.order == Order::gradient;
    add_row(table, {show_bytes(at_peak),
                    figures.error_at_peak > 0 ? "±" + show_bytes(figures.error_at_peak) : "",
                    share_of(at_peak, static_cast<double>(heap.peak_bytes)),
                    peaks_differ ? show_bytes(static_cast<double>(figures.peak_bytes)) : "",
                    shows_rate ? show_change(figures.bytes_per_second) + "/s" : "",
                    waste_cell(heap, figures),
                    view == View::retainer && !band.detail.empty() ? band.detail : band.name,
                    view == View::site ? band.detail : "", file_and_line(band.location)});
  }
  return table;
}

Table hot_spot_table(const Report& report, std::size_t rows) {
  const HotSpots& spots = *report.hot_spots;
  const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
  const auto heat = [&](const HotSpot& spot) {
    return std::max(share(spot.own.ticks, spots.total.ticks),
                    share(spot.own.allocated, spots.total.allocated));
  };
  std::vector<HotSpot> hottest = spots.by_time;
  std::ranges::stable_sort(hottest, std::greater(), heat);
  std::erase_if(hottest, [&](const HotSpot& spot) { return heat(spot) == 0; });
  hottest.resize(std::min(rows, hottest.size()));
  std::ranges::stable_sort(hottest, std::greater(),
                           [](const HotSpot& spot) { return spot.own.ticks; });
  const auto percent = [](double part, double whole) {
    return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "";
  };
  Table table = {{"TIME"},
                 {"WITH CALLEES"},
                 {"ALLOC"},
                 {"ENTRIES"},
                 {"COST CENTRE", Fit::keep_start},
                 {"WHERE", Fit::keep_end}};
  for (const HotSpot& spot : hottest) {
    const CostCentre& centre = report.profile.cost_centres[spot.cost_centre];
    add_row(table, {percent(spot.own.ticks, spots.total.ticks),
                    percent(spot.inherited.ticks, spots.total.ticks),
                    percent(spot.own.allocated, spots.total.allocated),
                    spots.total.entries > 0 ? show_count(spot.own.entries) : "", frame_name(centre),
                    centre.location.empty() ? centre.module : file_and_line(centre.location)});
  }
  return table;
}

Table capability_table(const ParallelAnalysis& parallel, std::size_t rows) {
  constexpr std::size_t kChartColumns = 32;
  constexpr std::size_t kMerged = kActivityBuckets / kChartColumns;
  const double length = parallel.to - parallel.from;
  const auto count = [](std::uint64_t own, std::uint64_t all) {
    return all > 0 ? show_count(own) : "";
  };
  Table table = {{"CAP"},         {"RUNNING"}, {"GC"},     {"IDLE"},
                 {"SPARKS MADE"}, {"RUN"},     {"STOLEN"}, {"ACTIVITY", Fit::word}};
  for (const CapabilityActivity& activity : first_rows(parallel.capabilities, rows)) {
    std::vector<double> chart(kChartColumns);
    for (std::size_t bucket = 0; bucket < kActivityBuckets; ++bucket)
      chart[bucket / kMerged] += activity.running_share[bucket];
    add_row(
        table,
        {std::to_string(activity.capability), share_of(activity.running, length),
         parallel.collections > 0 ? share_of(activity.collecting, length) : "",
         share_of(activity.idle, length), count(activity.sparks.created, parallel.sparks.created),
         count(activity.sparks.converted, parallel.sparks.created),
         count(activity.sparks.stolen, parallel.sparks.stolen), sparkline(chart, kMerged)});
  }
  return table;
}

Table conjunction_table(const ParallelAnalysis& parallel, std::size_t rows) {
  Table table = {{"RUNS"},       {"ELAPSED"},    {"SPEED-UP"},
                 {"AT BARRIER"}, {"ON FUTURES"}, {"CONJUNCTION", Fit::keep_start}};
  for (const ConjunctionFigures& conjunction : first_rows(parallel.conjunctions, rows)) {
    add_row(table, {show_count(conjunction.runs), show_duration(conjunction.elapsed),
                    fmt::format("{:.2f}×", conjunction.speed_up()),
                    show_duration(conjunction.barrier_wait),
                    conjunction.future_wait > 0 ? show_duration(conjunction.future_wait) : "",
                    conjunction.name});
  }
  return table;
}

Table band_change_table(const Diff& diff, std::size_t rows) {
  Table table = {{"BEFORE"},
                 {"AFTER"},
                 {"CHANGE"},
                 {""},
                 {"", Fit::word},
                 {heading_for(diff.after.heap->grouping.view), Fit::keep_start},
                 {"WHERE", Fit::keep_end}};
  for (const BandChange& band : first_rows(diff.bands, rows)) {
    const Compared<double> peak{static_cast<double>(band.peak_bytes.before),
                                static_cast<double>(band.peak_bytes.after)};
    if (peak.change() == 0) break;
    add_row(table, {show_bytes(peak.before), show_bytes(peak.after), show_change(peak.change()),
                    peak.after == 0 ? "gone" : show_growth(peak.before, peak.after),
                    band.leaks.after  ? "leaks"
                    : band.is_noise() ? "noise"
                                      : "",
                    band.name, file_and_line(band.location)});
  }
  return table;
}

Table cost_change_table(const Diff& diff, std::size_t rows) {
  Table table = {{"TIME BEFORE"},
                 {"AFTER"},
                 {"ALLOC BEFORE"},
                 {"AFTER"},
                 {"COST CENTRE", Fit::keep_start},
                 {"WHERE", Fit::keep_end}};
  for (const CostChange& cost : first_rows(diff.costs, rows)) {
    if (cost.seconds.change() == 0 && cost.allocated.change() == 0) break;
    const bool allocates = cost.allocated.before > 0 || cost.allocated.after > 0;
    add_row(table, {show_duration(cost.seconds.before), show_duration(cost.seconds.after),
                    allocates ? show_bytes(cost.allocated.before) : "",
                    allocates ? show_bytes(cost.allocated.after) : "", cost.name,
                    file_and_line(cost.location)});
  }
  return table;
}

}  // namespace dragnet::report
