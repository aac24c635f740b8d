// Exact figures for one view, set of states and range of time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "hp2report/analysis/selection.hpp"
#include "hp2report/model/grouping.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

// Byte-seconds in each state.
struct StateAreas {
  std::array<double, kStates.size()> areas{};

  double operator[](State state) const { return areas[index_of(state)]; }
  [[nodiscard]] double waste() const {
    return (*this)[State::lag] + (*this)[State::drag] + (*this)[State::void_];
  }
  // The largest of lag, drag and void.
  [[nodiscard]] State worst() const;
};

struct BandFigures {
  std::int64_t peak_bytes = 0;
  double peak_time = 0;
  double peak_variance = 0;        // of `peak_bytes`, where that is an estimate
  std::int64_t bytes_at_peak = 0;  // at the peak of the whole selection
  std::int64_t bytes_before = 0;   // when the rise to that peak began
  std::int64_t bytes_after = 0;    // when the fall from it ended
  std::int64_t bytes_at_end = 0;   // before any teardown
  double error_at_peak = 0;        // standard error of `bytes_at_peak`
  std::int64_t thunks_at_peak = 0;
  std::int64_t allocated = 0;  // within the range; Dragnet's logs only
  double sum = 0;              // over all censuses
  double deviation = 0;
  double byte_seconds = 0;
  StateAreas states;
  double bytes_per_second = 0;  // the slope of a fitted line
  double growth = 0;            // of a leak's floor, in bytes
  bool leaks = false;

  [[nodiscard]] bool is_mostly_thunks() const { return 2 * thunks_at_peak > bytes_at_peak; }
};

struct HeapAnalysis {
  Grouping grouping;
  StateSet states = StateSet::all();

  // The selected censuses are `first` and the `totals.size() - 1` after it. The positions below
  // count from `first`, and mean nothing when there is no census.
  std::size_t first = 0;
  std::vector<std::int64_t> totals;
  std::size_t peak = 0;
  std::size_t rise_start = 0;
  std::size_t fall_end = 0;
  std::size_t steady_start = 0;  // the first census that is not empty
  std::size_t steady_end = 0;    // one past the last census before the teardown
  std::size_t shown_end = 0;     // the same, but for a teardown long enough to be worth seeing
  bool still_growing = false;
  bool can_judge_leaks = false;  // there are enough censuses

  std::int64_t peak_bytes = 0;
  double peak_time = 0;
  double peak_error = 0;
  std::int64_t high_water = 0;  // between censuses; 0 if unknown, or if bytes are filtered
  double high_water_time = 0;
  double byte_seconds = 0;
  StateAreas state_areas;
  double unnamed_share = 0;  // of all bytes, in bands that are bare addresses

  std::vector<BandFigures> figures;  // by band
  std::vector<Index> present;        // the bands that occur, largest first
  std::vector<Index> top;            // the ones to show, in the order asked for
  std::vector<Index> leaks;          // worst first

  [[nodiscard]] double time_of(const Profile& profile, std::size_t position) const {
    return profile.censuses[first + position].time;
  }
  // What leaks are judged against. A run that gives the same censuses at any speed of the machine
  // must get the same verdict.
  [[nodiscard]] double progress_of(const Profile& profile, std::size_t position) const {
    return profile.byte_clock ? static_cast<double>(position) : time_of(profile, position);
  }
  [[nodiscard]] double waste_share() const {
    return byte_seconds > 0 ? state_areas.waste() / byte_seconds : 0;
  }
};

HeapAnalysis analyse_heap(const Profile& profile, const Selection& selection);
// The same, for bands of the caller's own making.
HeapAnalysis analyse_heap(const Profile& profile, const Selection& selection, Grouping grouping);

// At most `count` of the bands that occur, by falling `measure`, where that is above zero.
std::vector<Index> largest(const HeapAnalysis& heap, std::size_t count,
                           const std::function<double(const BandFigures&)>& measure);

// The seconds that each census of the profile stands for: half the way to each neighbour.
// Byte-seconds are the sum of bytes times these, which is the area by trapezoids.
std::vector<double> census_weights(const Profile& profile);

// Thins for drawing: cuts the selected range into at most `buckets` equal spans of time and gives
// the position of the highest census in each. Bands at those censuses add up in any grouping.
std::vector<std::size_t> bucket_peaks(const Profile& profile, const HeapAnalysis& heap,
                                      std::size_t buckets);

}  // namespace dragnet::report
