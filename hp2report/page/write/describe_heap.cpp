#include <algorithm>
#include <numeric>

#include "hp2report/page/write/describe.hpp"
#include "hp2report/page/write/thinning.hpp"

namespace dragnet::report::page {
namespace {

Json describe_layer(const Profile& profile, Layer layer, const Thinning& thinning,
                    Archive& archive) {
  const Planes coded = code_planes(profile, layer, thinning);
  Json planes = Json::object();
  for (const State state : kStates) {
    const std::string& plane = coded.states[index_of(state)];
    if (!plane.empty()) planes[name_of(state)] = archive.bytes(plane);
  }
  if (!coded.error.empty()) planes["error"] = archive.bytes(coded.error);

  Json described = {{"size", coded.allocated.size()}, {"planes", std::move(planes)}};
  if (profile.has_stacks) {
    const auto stack_of = [&profile](const RetainedPart& part) {
      return profile.cells[part.cell].stack;
    };
    described["stackOf"] = layer == Layer::cells
                               ? archive.indices(profile.cells, &Cell::stack)
                               : archive.indices(profile.retained_parts, stack_of);
  }
  if (std::ranges::any_of(coded.allocated, [](std::int64_t bytes) { return bytes > 0; })) {
    described["allocated"] = archive.integers(coded.allocated);
  }
  return described;
}

Json describe_figures(const Profile& profile, const std::vector<BandFigures>& figures,
                      Archive& archive) {
  Json areas = Json::object();
  for (const State state : kStates) {
    const auto area = [state](const BandFigures& band) { return band.states[state]; };
    if (profile.has_biography) areas[name_of(state)] = archive.reals(figures, area);
  }
  return {{"peak", archive.integers(figures, &BandFigures::peak_bytes)},
          {"peakTime", archive.reals(figures, &BandFigures::peak_time)},
          {"atPeak", archive.integers(figures, &BandFigures::bytes_at_peak)},
          {"error", archive.reals(figures, &BandFigures::error_at_peak)},
          {"byteSeconds", archive.reals(figures, &BandFigures::byte_seconds)},
          {"trend", archive.reals(figures, &BandFigures::bytes_per_second)},
          {"areas", std::move(areas)}};
}

Json describe_analysis(const Profile& profile, const HeapAnalysis& heap, Archive& archive) {
  Json states = Json::array();
  for (const State state : kStates) {
    if (heap.states.has(state)) states.push_back(name_of(state));
  }
  return {{"states", std::move(states)},
          {"peakBytes", heap.peak_bytes},
          {"peakTime", heap.peak_time},
          {"peakError", heap.peak_error},
          {"waste", heap.state_areas.waste()},
          {"wasteShare", heap.waste_share()},
          {"steadyFrom", heap.time_of(profile, heap.steady_start)},
          {"steadyTo", heap.time_of(profile, heap.steady_end - 1)},
          {"leaks", heap.leaks},
          {"figures", describe_figures(profile, heap.figures, archive)}};
}

// Source is quoted for the bands in `order`.
Json describe_view(const Grouping& grouping, const std::vector<Index>& order, Draft& draft) {
  std::vector<std::string_view> locations;
  locations.reserve(order.size());
  for (const Index band : order) locations.push_back(grouping.bands[band].location);
  draft.excerpts.add(locations);
  Archive& archive = draft.archive;
  return {{"name", name_of(grouping.view)},
          {"layer", static_cast<int>(grouping.layer)},
          {"byState", grouping.by_state},
          {"bandOf", archive.indices(grouping.band_of)},
          {"names", archive.texts(grouping.bands, &Band::name)},
          {"locations", archive.texts(grouping.bands, &Band::location)},
          {"details", archive.texts(grouping.bands, &Band::detail)}};
}

Json describe_analysed_view(const Profile& profile, const HeapAnalysis& heap, Draft& draft) {
  std::vector<Index> order = heap.leaks;
  order.insert(order.end(), heap.present.begin(), heap.present.end());
  Json view = describe_view(heap.grouping, order, draft);
  view["analysis"] = describe_analysis(profile, heap, draft.archive);
  return view;
}

// Each analysis plays the whole heap again. Within these limits that takes a few milliseconds.
bool is_cheap_to_analyse(const Profile& profile) {
  constexpr std::size_t kMostCells = 2000;
  constexpr std::size_t kMostRowBytes = 2 << 20;
  return profile.cells.size() <= kMostCells && profile.recording.rows.size() <= kMostRowBytes;
}

Json describe_other_view(const Report& report, View view, Draft& draft) {
  const Profile& profile = report.profile;
  if (report.sites && view == View::site)
    return describe_analysed_view(profile, *report.sites, draft);
  Grouping grouping = group(profile, view, report.selection.grouping);
  if (is_cheap_to_analyse(profile)) {
    return describe_analysed_view(
        profile, analyse_heap(profile, report.selection, std::move(grouping)), draft);
  }
  std::vector<Index> order(grouping.bands.size());
  std::iota(order.begin(), order.end(), 0);
  return describe_view(grouping, order, draft);
}

Json describe_views(const Report& report, const HeapAnalysis& heap, Draft& draft) {
  Json views = Json::array({describe_analysed_view(report.profile, heap, draft)});
  for (const View view : views_of(report.profile)) {
    if (view != heap.grouping.view) views.push_back(describe_other_view(report, view, draft));
  }
  return views;
}

Json describe_chart(const Selection& selection, const HeapAnalysis& heap,
                    const PageOptions& options) {
  Json chart = Json::object();
  if (options.bands) chart["bands"] = *options.bands;
  if (selection.order || selection.reverse) chart["top"] = heap.top;
  if (selection.y_axis) chart["yAxis"] = *selection.y_axis;
  return chart;
}

}  // namespace

Json describe_heap(const Report& report, const HeapAnalysis& heap, Draft& draft) {
  const Profile& profile = report.profile;
  const Thinning thinning = thin(profile, heap);
  Json layers = Json::array({describe_layer(profile, Layer::cells, thinning, draft.archive)});
  if (profile.is_dragnet() && profile.has_retainers) {
    layers.push_back(describe_layer(profile, Layer::retained_parts, thinning, draft.archive));
  }
  const auto time_of = [&profile](std::size_t census) { return profile.censuses[census].time; };
  return {{"censuses", heap.totals.size()},
          {"times", draft.archive.reals(thinning.columns, time_of)},
          {"weights", draft.archive.reals(thinning.weights)},
          {"precision", thinning.precision},
          {"biography", profile.has_biography},
          {"sampled", profile.estimates},
          {"layers", std::move(layers)},
          {"views", describe_views(report, heap, draft)},
          {"culprits", name_of(report.culprits().grouping.view)},
          {"chart", describe_chart(report.selection, heap, draft.options)}};
}

}  // namespace dragnet::report::page
