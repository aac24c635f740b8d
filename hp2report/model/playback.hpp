// Plays a profile's censuses again, from the tape. The work is in proportion to what changed.
//
//   Playback heap(profile);
//   for (std::size_t census = 0; census < profile.censuses.size(); ++census) {
//     heap.advance_to(census);
//     for (const Index cell : heap.changed()) use(cell, heap.live(cell));
//   }
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hp2report/model/grouping.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

// A set of indices that is cheap to fill, list and empty.
class ChangeList {
 public:
  explicit ChangeList(std::size_t size) : list_(size + 1), round_of_(size) {}

  // False if it was there already.
  bool add(Index index) {
    const bool fresh = round_of_[index] != round_;
    round_of_[index] = round_;
    list_[count_] = index;
    count_ += fresh ? 1 : 0;
    return fresh;
  }
  void clear() {
    count_ = 0;
    ++round_;
  }
  [[nodiscard]] std::span<const Index> list() const { return {list_.data(), count_}; }

 private:
  std::vector<Index> list_;
  std::vector<std::uint32_t> round_of_;
  std::size_t count_ = 0;
  std::uint32_t round_ = 1;
};

// The finest grain: every series of a layer, with no filter applied.
class Playback {
 public:
  explicit Playback(const Profile& profile, Layer layer = Layer::cells);

  // Censuses come in rising order, and any may be skipped.
  void advance_to(std::size_t census);

  // Each series that may differ from what it was before that call, once.
  [[nodiscard]] std::span<const Index> changed() const { return changed_.list(); }

  [[nodiscard]] std::size_t size() const { return live_.size(); }
  [[nodiscard]] std::int64_t live(Index series) const { return live_[series]; }
  // Without a biography every byte is inherent. Retained parts take no corrections, so their void
  // means "unused so far" and their drag "idle at this census".
  [[nodiscard]] Biography biography(Index series) const;
  // These are 0 in GHC's files.
  [[nodiscard]] std::int64_t error(Index series) const {
    return rows_.empty() ? 0 : rows_[series].error;
  }
  [[nodiscard]] std::int64_t allocated(Index series) const {
    return rows_.empty() ? 0 : rows_[series].allocated;
  }

 private:
  struct Row {
    format::Holding holding;
    format::Revision revision;
    std::int64_t allocated = 0;
    std::int64_t error = 0;
    bool inherent = false;
  };

  void play_samples(const Census& census);
  template <class Bytes>
  void play_block(const SampleBlock& block, const char* values);
  void start_listing();
  void play_rows(std::uint64_t offset, std::size_t size);
  void end_listing();

  const Profile& profile_;
  Layer layer_;
  std::size_t next_ = 0;
  std::vector<std::int64_t> live_;
  std::vector<Row> rows_;      // Dragnet's logs
  std::vector<State> states_;  // GHC's -hb
  // Where each census names all that is live: how many of `changed_` it named, and room to work.
  std::size_t listed_ = 0;
  std::vector<Index> listed_before_;
  std::uint64_t cells_offset_ = 0;  // of GHC's last census
  ChangeList changed_;
  CorrectionSpool::Cursor corrections_;
  std::string scratch_;
  std::string cells_scratch_;
};

// The same for the bands of a view, counting only some states.
class BandPlayback {
 public:
  BandPlayback(const Profile& profile, const Grouping& grouping, StateSet states);

  void advance_to(std::size_t census);
  [[nodiscard]] std::span<const Index> changed() const {
    return direct_ ? series_.changed() : changed_.list();
  }

  [[nodiscard]] std::int64_t live(Index band) const {
    return direct_ ? series_.live(band) : live_[band];
  }
  [[nodiscard]] Biography biography(Index band) const {
    return biographies_.empty() ? Biography{.inherent = live(band)} : biographies_[band];
  }

  // Of the band's bytes, where those are estimates.
  [[nodiscard]] double variance(Index band) const {
    return variances_.empty() || live(band) == 0 ? 0 : std::max(0.0, variances_[band]);
  }

  [[nodiscard]] const Playback& series() const { return series_; }
  // A series' bytes in the chosen states.
  [[nodiscard]] std::int64_t selected(Index series) const {
    return counted_.empty() ? series_.live(series) : counted_[series].live();
  }
  // Calls `visit(band, bytes)` for what the series adds to each of its bands now.
  template <class Visit>
  void for_each_share(Index series, Visit visit) const {
    const Index band = grouping_.band_of[series];
    if (band == kNone) return;
    if (!grouping_.by_state) return visit(band, selected(series));
    const Biography bytes = states_.keep(series_.biography(series));
    for (const State state : kStates)
      visit(static_cast<Index>(index_of(state)), bytes_in(bytes, state));
  }

 private:
  void add(Index band, const Biography& change);
  void update_variances(Index series);

  const Grouping& grouping_;
  StateSet states_;
  Playback series_;
  bool direct_;  // each series is its own band, and there is nothing to add up
  // Each series as it stands in its band, with a biography and without.
  std::vector<Biography> counted_;
  std::vector<std::int64_t> counted_live_;
  std::vector<std::int64_t> live_;
  std::vector<Biography> biographies_;
  // What each series has added to the variance of its band, or of each state's.
  std::vector<double> counted_variances_;
  std::vector<double> variances_;
  ChangeList changed_;
};

}  // namespace dragnet::report
