#include "hp2report/analysis/heap.hpp"

#include <algorithm>
#include <numeric>

#include "hp2report/analysis/band_sweep.hpp"
#include "hp2report/analysis/timeline.hpp"
#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"
#include "hp2report/model/playback.hpp"

namespace dragnet::report {
namespace {

[[noreturn]] void refuse_states(const Profile& profile, StateSet states) {
  std::string remedy = fmt::format("run again with +RTS -hc -hb{}", states.names());
  if (profile.is_native()) remedy = "the profiler could not see this program's use of its memory";
  if (profile.heap_kind == format::HeapKind::plain_closures) remedy = "use a profiling build";
  if (profile.heap_kind == format::HeapKind::embedded) remedy = "its runtime does not report uses";
  throw Refusal("it has no biography, so --only {} has nothing to select; {}", states.names(),
                remedy);
}

StateSet chosen_states(const Profile& profile, const Selection& selection, Layer layer) {
  if (!profile.has_biography) {
    // GHC has applied the run's own filter already.
    if (selection.states && *selection.states != profile.run_states)
      refuse_states(profile, *selection.states);
    return StateSet::all();
  }
  const StateSet states = selection.states.value_or(
      selection.grouping.run_filters ? profile.run_states : StateSet::all());
  // A retainer's census cannot tell lag from void, and counts both as void.
  const bool wants_unused =
      layer == Layer::retained_parts && selection.states && states.has(State::lag);
  return wants_unused ? states | StateSet::of(State::void_) : states;
}

bool counts_everything(const HeapAnalysis& heap) {
  return heap.states.is_all() && heap.grouping.layer == Layer::cells &&
         std::ranges::count(heap.grouping.band_of, kNone) == 0;
}

void add_up_censuses(const Profile& profile, const Selection& selection, HeapAnalysis& heap) {
  const auto first = std::ranges::lower_bound(profile.censuses, selection.from, {}, &Census::time);
  const auto last = std::ranges::upper_bound(profile.censuses, selection.to, {}, &Census::time);
  if (first >= last) {
    throw Refusal("no census lies between --from and --to; they run from {} to {}",
                  show_seconds(profile.censuses.front().time),
                  show_seconds(profile.censuses.back().time));
  }
  heap.first = static_cast<std::size_t>(first - profile.censuses.begin());
  if (counts_everything(heap)) {
    for (const Census& census : std::span(first, last)) {
      heap.totals.push_back(census.live);
      if (census.high_water <= heap.high_water) continue;
      heap.high_water = census.high_water;
      heap.high_water_time = census.time;
    }
    return;
  }
  BandPlayback playback(profile, heap.grouping, heap.states);
  std::vector<std::int64_t> counted(heap.grouping.bands.size());
  std::int64_t total = 0;
  for (auto census = first; census != last; ++census) {
    playback.advance_to(heap.first + heap.totals.size());
    for (const Index band : playback.changed())
      total += playback.live(band) - std::exchange(counted[band], playback.live(band));
    heap.totals.push_back(total);
  }
}

void sum_bands(const Profile& profile, HeapAnalysis& heap) {
  // GHC's -hb lists bands of no bytes too.
  const bool lists_all = heap.grouping.by_state ? heap.states.is_all()
                                                : !profile.is_dragnet() && heap.states.is_all() &&
                                                      heap.totals.size() == profile.censuses.size();
  double sum = 0;
  double unnamed = 0;
  for (Index band = 0; band < heap.figures.size(); ++band) {
    const BandFigures& figures = heap.figures[band];
    if (figures.peak_bytes > 0 || lists_all) heap.present.push_back(band);
    heap.byte_seconds += figures.byte_seconds;
    for (const State state : kStates)
      heap.state_areas.areas[index_of(state)] += figures.states[state];
    sum += figures.sum;
    if (!heap.grouping.bands[band].named) unnamed += figures.sum;
  }
  heap.unnamed_share = sum > 0 ? unnamed / sum : 0;
  std::ranges::stable_sort(heap.present, std::greater(), [&heap](Index band) {
    return std::pair(heap.figures[band].byte_seconds, heap.figures[band].sum);
  });
}

// The largest by area, but a band that was a tenth of the peak for a moment displaces the smallest.
std::vector<Index> largest_with_spikes(const HeapAnalysis& heap, std::size_t count) {
  const std::vector<Index> spikes = largest(heap, count / 2, [&heap](const BandFigures& band) {
    return band.peak_bytes >= heap.peak_bytes / 10 ? static_cast<double>(band.peak_bytes) : 0;
  });
  std::vector<Index> chosen;
  std::size_t others = count - spikes.size();
  for (const Index band : heap.present) {
    const bool spike = std::ranges::count(spikes, band) > 0;
    if (!spike && others == 0) continue;
    chosen.push_back(band);
    others -= spike ? 0 : 1;
  }
  return chosen;
}

double rank_by(Order order, const BandFigures& band) {
  switch (order) {
    case Order::stddev:
      return band.deviation;
    case Order::gradient:
      return band.bytes_per_second;
    case Order::peak:
      return static_cast<double>(band.peak_bytes);
    case Order::waste:
      return band.states.waste();
    default:
      return band.byte_seconds;
  }
}

// As in eventlog2html, an order by name or number arranges the largest bands, and does not choose.
void choose_top(const Selection& selection, HeapAnalysis& heap) {
  const Order order = selection.order.value_or(Order::size);
  const bool all = selection.bands == 0 || selection.bands >= heap.present.size();
  const bool by_size = order == Order::size || order == Order::name || order == Order::number;
  heap.top = by_size && !all ? largest_with_spikes(heap, selection.bands) : heap.present;
  const std::vector<Band>& bands = heap.grouping.bands;
  if (order == Order::name) {
    std::ranges::stable_sort(heap.top, {},
                             [&](Index band) -> const std::string& { return bands[band].name; });
  } else if (order == Order::number) {
    // Shorter numbers first, which suits eras, ids and addresses alike.
    std::ranges::stable_sort(heap.top, {}, [&](Index band) {
      const std::string_view label = bands[band].label;
      return std::pair(label.size() - (without_id(label) == label ? 0 : without_id(label).size()),
                       label);
    });
  } else {
    std::ranges::stable_sort(heap.top, std::greater(),
                             [&](Index band) { return rank_by(order, heap.figures[band]); });
  }
  if (!all) heap.top.resize(selection.bands);
  if (selection.reverse) std::ranges::reverse(heap.top);
}

}  // namespace

State StateAreas::worst() const {
  return std::ranges::max(std::array{State::drag, State::void_, State::lag}, {},
                          [this](State state) { return (*this)[state]; });
}

std::vector<Index> largest(const HeapAnalysis& heap, std::size_t count,
                           const std::function<double(const BandFigures&)>& measure) {
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t place = 0; place < heap.present.size(); ++place) {
    const double value = measure(heap.figures[heap.present[place]]);
    if (value > 0) ranked.emplace_back(-value, place);
  }
  count = std::min(count, ranked.size());
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<Index> bands;
  for (const auto& [value, place] : std::span(ranked).first(count))
    bands.push_back(heap.present[place]);
  return bands;
}

HeapAnalysis analyse_heap(const Profile& profile, const Selection& selection) {
  const View view = selection.view ? *selection.view : views_of(profile).front();
  return analyse_heap(profile, selection, group(profile, view, selection.grouping));
}

HeapAnalysis analyse_heap(const Profile& profile, const Selection& selection, Grouping grouping) {
  HeapAnalysis heap;
  heap.grouping = std::move(grouping);
  heap.states = chosen_states(profile, selection, heap.grouping.layer);
  if (profile.censuses.empty()) return heap;
  add_up_censuses(profile, selection, heap);
  find_landmarks(profile, heap);
  sweep_bands(profile, heap);
  sum_bands(profile, heap);
  choose_top(selection, heap);
  heap.leaks = largest(heap, heap.present.size(), [](const BandFigures& band) {
    return band.leaks ? band.bytes_per_second : 0;
  });
  return heap;
}

}  // namespace dragnet::report
