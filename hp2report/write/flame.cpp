#include "hp2report/write/flame.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "hp2report/base/refusal.hpp"

namespace dragnet::report {
namespace {

// Rounds the running sum rather than each value, so that the total stays right.
std::vector<std::int64_t> rounded(std::size_t count, const std::function<double(Index)>& value) {
  std::vector<std::int64_t> whole(count);
  double carried = 0;
  for (Index node = 0; node < count; ++node) {
    const double exact = std::clamp(value(node), 0.0, 1e18);
    if (exact == 0) continue;
    whole[node] = std::max<std::int64_t>(0, std::llround(exact + carried));
    carried += exact - static_cast<double>(whole[node]);
  }
  return whole;
}

// A grouping whose bands are the flame's nodes.
Grouping nodes_as_bands(const Report& report, Flame& flame) {
  const Profile& profile = report.profile;
  const Grouping& view = report.culprits().grouping;
  // A native site is a frame of its stack already.
  const bool bands_are_frames = view.view == View::stack || view.view == View::cost_centre ||
                                (view.view == View::site && profile.is_native());
  const auto first_leaf = static_cast<Index>(flame.frames.size());
  for (const Band& band : view.bands) flame.frames.push_back({band.name, "", band.location});
  Grouping grouping{view.view, view.layer, {}, {}};
  absl::flat_hash_map<std::pair<Index, Index>, Index> leaves;
  for (Index series = 0; series < view.band_of.size(); ++series) {
    const Index band = view.band_of[series];
    const Index stack =
        view.layer == Layer::cells && profile.has_stacks ? profile.cells[series].stack : kNone;
    if (band == kNone || (bands_are_frames && stack != kNone)) {
      grouping.band_of.push_back(band == kNone ? kNone : stack);
      continue;
    }
    const auto [leaf, fresh] = leaves.try_emplace({stack, band}, flame.nodes.size());
    if (fresh) flame.nodes.push_back({stack, first_leaf + band});
    grouping.band_of.push_back(leaf->second);
  }
  grouping.bands.resize(flame.nodes.size());
  return grouping;
}

void add_heap_measures(const Report& report, Flame& flame) {
  const HeapAnalysis heap =
      analyse_heap(report.profile, report.selection, nodes_as_bands(report, flame));
  const auto add = [&](FlameMeasure measure,
                       const std::function<double(const BandFigures&)>& value) {
    measure.own = rounded(flame.nodes.size(), [&](Index node) {
      return node < heap.figures.size() ? value(heap.figures[node]) : 0;
    });
    flame.measures.push_back(std::move(measure));
  };
  add({"peak", "inuse_space", "bytes"}, [](const BandFigures& band) { return band.bytes_at_peak; });
  add({"end", "end_space", "bytes"}, [](const BandFigures& band) { return band.bytes_at_end; });
  if (report.profile.is_dragnet())
    add({"alloc", "alloc_space", "bytes"}, [](const BandFigures& band) { return band.allocated; });
  add({"byte-seconds", "byte_seconds", "count"},
      [](const BandFigures& band) { return band.byte_seconds; });
  if (!report.profile.has_biography) return;
  add({"waste", "waste", "count"}, [](const BandFigures& band) { return band.states.waste(); });
  for (const State state : {State::lag, State::use, State::drag, State::void_}) {
    add({name_of(state), name_of(state), "count"},
        [state](const BandFigures& band) { return band.states[state]; });
  }
}

void add_time_measures(const Report& report, Flame& flame) {
  const Profile& profile = report.profile;
  const std::vector<Costs>& costs = report.hot_spots->by_stack;
  // With a name filter, the stacks that pass through a match and through nothing hidden.
  GroupingOptions matching = report.selection.grouping;
  GroupingOptions hiding;
  hiding.exclude = std::exchange(matching.exclude, {});
  std::vector<bool> matched(costs.size());
  std::vector<bool> hidden(costs.size());
  for (Index stack = 0; stack < costs.size(); ++stack) {
    const Index parent = profile.stacks[stack].parent;
    const CostCentre& centre = profile.cost_centres[profile.stacks[stack].cost_centre];
    matched[stack] = (parent != kNone && matched[parent]) ||
                     passes(matching, {centre.label, centre.module, centre.location});
    hidden[stack] = (parent != kNone && hidden[parent]) ||
                    !passes(hiding, {centre.label, centre.module, centre.location});
  }
  const auto add = [&](FlameMeasure measure, const std::function<double(const Costs&)>& value) {
    measure.own = rounded(flame.nodes.size(), [&](Index node) {
      return node < costs.size() && matched[node] && !hidden[node] ? value(costs[node]) : 0;
    });
    flame.measures.push_back(std::move(measure));
  };
  add({"ticks", "samples", "count"}, [](const Costs& own) { return own.ticks; });
  add({"time", "cpu", "nanoseconds"},
      [&](const Costs& own) { return own.ticks * profile.time->tick_seconds * 1e9; });
  if (profile.format == FileFormat::eventlog) return;
  add({"alloc", "alloc_space", "bytes"}, [](const Costs& own) { return own.allocated; });
  add({"entries", "entries", "count"}, [](const Costs& own) { return own.entries; });
}

}  // namespace

const FlameMeasure& Flame::measure(std::string_view name) const {
  const auto found =
      name.empty() ? measures.begin() : std::ranges::find(measures, name, &FlameMeasure::name);
  if (found != measures.end()) return *found;
  std::string known;
  for (const FlameMeasure& other : measures)
    known.append(known.empty() ? "" : ", ").append(other.name);
  throw Refusal("it has no measure {}, only {}", name, known);
}

Flame make_flame(const Report& report) {
  if (!report.heap && !report.hot_spots)
    throw Refusal("it has neither heap nor time samples; run with +RTS -hc -l, or -p");
  Flame flame;
  for (const CostCentre& centre : report.profile.cost_centres)
    flame.frames.push_back({frame_name(centre), centre.module, centre.location});
  for (const Stack& stack : report.profile.stacks)
    flame.nodes.push_back({stack.parent, stack.cost_centre});
  if (report.heap) add_heap_measures(report, flame);
  if (report.hot_spots) add_time_measures(report, flame);
  return flame;
}

}  // namespace dragnet::report
