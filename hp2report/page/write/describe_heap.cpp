#include <algorithm>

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

Json describe_view(const Grouping& grouping, Archive& archive) {
  return {{"name", name_of(grouping.view)},
          {"layer", static_cast<int>(grouping.layer)},
          {"byState", grouping.by_state},
          {"bandOf", archive.indices(grouping.band_of)},
          {"names", archive.texts(grouping.bands, &Band::name)},
          {"locations", archive.texts(grouping.bands, &Band::location)},
          {"details", archive.texts(grouping.bands, &Band::detail)}};
}

// The largest bands come first where their sizes are known.
void quote_sources(const Grouping& grouping, const HeapAnalysis& heap, Excerpts& excerpts) {
  if (!excerpts.wanted()) return;
  std::vector<std::string_view> locations;
  if (grouping.view == heap.grouping.view) {
    for (const Index band : heap.leaks) locations.push_back(grouping.bands[band].location);
    for (const Index band : heap.present) locations.push_back(grouping.bands[band].location);
  } else {
    for (const Band& band : grouping.bands) locations.push_back(band.location);
  }
  excerpts.add(locations);
}

Json describe_views(const Report& report, const HeapAnalysis& heap, Draft& draft) {
  Json views = Json::array();
  const auto add = [&](const Grouping& grouping) {
    views.push_back(describe_view(grouping, draft.archive));
    quote_sources(grouping, heap, draft.excerpts);
  };
  add(heap.grouping);
  for (const View view : views_of(report.profile)) {
    if (view != heap.grouping.view) add(group(report.profile, view, report.selection.grouping));
  }
  return views;
}

Json describe_figures(const Profile& profile, const std::vector<BandFigures>& figures,
                      Archive& archive) {
  Json areas = Json::object();
  for (const State state : kStates) {
    if (!profile.has_biography) break;
    areas[name_of(state)] =
        archive.reals(figures, [state](const BandFigures& band) { return band.states[state]; });
  }
  return {{"peak", archive.integers(figures, &BandFigures::peak_bytes)},
          {"peakTime", archive.reals(figures, &BandFigures::peak_time)},
          {"atPeak", archive.integers(figures, &BandFigures::bytes_at_peak)},
          {"error", archive.reals(figures, &BandFigures::error_at_peak)},
          {"byteSeconds", archive.reals(figures, &BandFigures::byte_seconds)},
          {"trend", archive.reals(figures, &BandFigures::bytes_per_second)},
          {"areas", std::move(areas)}};
}

Json describe_asked(const Report& report, const HeapAnalysis& heap, Draft& draft) {
  const Selection& selection = report.selection;
  Json states = Json::array();
  for (const State state : kStates) {
    if (heap.states.has(state)) states.push_back(name_of(state));
  }
  const std::size_t last_steady = heap.first + std::max<std::size_t>(heap.steady_end, 1) - 1;
  Json asked = {{"states", std::move(states)},
                {"peakBytes", heap.peak_bytes},
                {"peakTime", heap.peak_time},
                {"peakError", heap.peak_error},
                {"wasteShare", heap.waste_share()},
                {"steadyUntil", report.profile.censuses[last_steady].time},
                {"leaks", heap.leaks},
                {"figures", describe_figures(report.profile, heap.figures, draft.archive)}};
  if (draft.options.bands) asked["chartBands"] = *draft.options.bands;
  if (selection.order || selection.reverse) asked["top"] = heap.top;
  if (selection.y_axis) asked["yAxis"] = *selection.y_axis;
  return asked;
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
          {"asked", describe_asked(report, heap, draft)}};
}

}  // namespace dragnet::report::page
