#include "hp2report/page/write/thinning.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <protozero/varint.hpp>

#include "hp2report/model/playback.hpp"

namespace dragnet::report::page {
namespace {

constexpr std::size_t kMostValues = 1'000'000;
constexpr std::size_t kMostExactValues = 600'000;
constexpr std::size_t kMostColumns = 1000;
constexpr std::size_t kFewestColumns = 32;
constexpr std::size_t kBandPeaksKept = 16;
constexpr unsigned kRoundedBits = 8;

// A series seldom changes in every state at once, unless the log's own rows are many.
std::size_t values_per_column(const Profile& profile) {
  constexpr std::size_t kBusyRowBytes = 4 << 20;
  const bool busy = profile.has_biography && profile.recording.rows.size() > kBusyRowBytes;
  const std::size_t series = profile.cells.size() + profile.retained_parts.size();
  return std::max<std::size_t>(1, series) * (busy ? 3 : 1);
}

// Positions within the analysed range.
std::vector<std::size_t> thinned_positions(const Profile& profile, const HeapAnalysis& heap,
                                           std::size_t room) {
  std::vector<std::size_t> kept = bucket_peaks(profile, heap, room);
  kept.insert(kept.end(), {0, heap.peak, heap.totals.size() - 1});

  std::vector<Index> largest(std::min(kBandPeaksKept, heap.present.size()));
  const auto peak_of = [&heap](Index band) { return heap.figures[band].peak_bytes; };
  std::ranges::partial_sort_copy(heap.present, largest, std::greater(), peak_of, peak_of);
  const auto censuses = std::span(profile.censuses).subspan(heap.first, heap.totals.size());
  for (const Index band : largest) {
    const auto at =
        std::ranges::lower_bound(censuses, heap.figures[band].peak_time, {}, &Census::time);
    if (at != censuses.end()) kept.push_back(at - censuses.begin());
  }

  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

// Each census lends its seconds to the nearest column.
std::vector<double> column_weights(const Profile& profile,
                                   const std::vector<std::size_t>& columns) {
  const std::vector<double> of_census = census_weights(profile);
  std::vector<double> weights(columns.size());
  std::size_t column = 0;
  for (std::size_t census = columns.front(); census <= columns.back(); ++census) {
    if (column + 1 < columns.size() && 2 * census > columns[column] + columns[column + 1]) ++column;
    weights[column] += of_census[census];
  }
  return weights;
}

std::int64_t code_of(std::int64_t bytes, unsigned precision) {
  if (precision == 0) return bytes;
  const auto value = static_cast<std::uint64_t>(std::max<std::int64_t>(bytes, 0));
  const auto shift = static_cast<unsigned>(std::bit_width(value >> precision));
  const std::uint64_t rounded = (value + ((std::uint64_t{1} << shift) >> 1)) >> shift;
  return static_cast<std::int64_t>((std::uint64_t{shift} << (precision - 1)) + rounded);
}

class PlaneCoder {
 public:
  PlaneCoder(std::size_t series, unsigned precision)
      : codes_(series), column_(series * protozero::max_varint_length), precision_(precision) {}

  template <class BytesOf>
  void add_column(BytesOf bytes_of) {
    char* next = column_.data();
    const unsigned precision = precision_;
    Index series = 0;
    for (std::int64_t& last : codes_) {
      const std::int64_t code = code_of(bytes_of(series++), precision);
      next += protozero::add_varint_to_buffer(next, protozero::encode_zigzag64(code - last));
      last = code;
    }
    plane_.append(column_.data(), next);
  }

  std::string take() {
    return plane_.find_first_not_of('\0') == std::string::npos ? "" : std::move(plane_);
  }

 private:
  std::vector<std::int64_t> codes_;  // at the last column
  std::vector<char> column_;
  std::string plane_;
  unsigned precision_;
};

}  // namespace

Thinning thin(const Profile& profile, const HeapAnalysis& heap) {
  const std::size_t values = values_per_column(profile);
  const std::size_t room = std::clamp(kMostValues / values, kFewestColumns, kMostColumns);
  Thinning thinning;
  if (heap.totals.size() > room) {
    thinning.columns = thinned_positions(profile, heap, room);
  } else {
    thinning.columns.resize(heap.totals.size());
    std::iota(thinning.columns.begin(), thinning.columns.end(), 0);
  }
  for (std::size_t& column : thinning.columns) column += heap.first;
  thinning.weights = column_weights(profile, thinning.columns);
  if (values * thinning.columns.size() > kMostExactValues) thinning.precision = kRoundedBits;
  return thinning;
}

Planes code_planes(const Profile& profile, Layer layer, const Thinning& thinning) {
  Playback heap(profile, layer);
  Planes planes;
  planes.allocated.resize(heap.size());
  if (const std::size_t first = thinning.columns.front(); first > 0) {
    heap.advance_to(first - 1);
    for (Index series = 0; series < heap.size(); ++series)
      planes.allocated[series] = -heap.allocated(series);
  }

  const auto coder = [&](bool needed) {
    return PlaneCoder(needed ? heap.size() : 0, thinning.precision);
  };
  std::vector<PlaneCoder> states;
  states.reserve(kStates.size());
  for (const State state : kStates)
    states.push_back(coder(profile.has_biography || state == State::inherent));
  PlaneCoder error = coder(profile.estimates);
  std::vector<Biography> biographies(profile.has_biography ? heap.size() : 0);

  for (const std::size_t census : thinning.columns) {
    heap.advance_to(census);
    error.add_column([&heap](Index series) { return heap.error(series); });
    if (!profile.has_biography) {
      states[index_of(State::inherent)].add_column(
          [&heap](Index series) { return heap.live(series); });
      continue;
    }
    for (Index series = 0; series < heap.size(); ++series)
      biographies[series] = heap.biography(series);
    for (const State state : kStates) {
      states[index_of(state)].add_column(
          [&](Index series) { return bytes_in(biographies[series], state); });
    }
  }

  for (Index series = 0; series < heap.size(); ++series)
    planes.allocated[series] += heap.allocated(series);
  std::ranges::transform(states, planes.states.begin(), &PlaneCoder::take);
  planes.error = error.take();
  return planes;
}

}  // namespace dragnet::report::page
