#include "hp2report/model/playback.hpp"

#include <algorithm>
#include <cstring>

#include "profiler/format/rows.hpp"

namespace dragnet::report {
namespace {

template <class Item>
Item item_at(const char* items, std::size_t index) {
  Item item;
  std::memcpy(&item, items + index * sizeof item, sizeof item);
  return item;
}

State state_labelled(std::string_view label) {
  const auto* found = std::ranges::find(kStateLabels, label);
  return found == kStateLabels.end() ? State::inherent : kStates[found - kStateLabels.begin()];
}

bool keeps_every_series_apart(const Grouping& grouping) {
  if (grouping.bands.size() != grouping.band_of.size()) return false;
  Index expected = 0;
  return std::ranges::all_of(grouping.band_of, [&](Index band) { return band == expected++; });
}

}  // namespace

Playback::Playback(const Profile& profile, Layer layer)
    : profile_(profile),
      layer_(layer),
      live_(layer == Layer::cells ? profile.cells.size() : profile.retained_parts.size()),
      changed_(live_.size()),
      corrections_(profile.recording.corrections) {
  if (profile.is_dragnet()) {
    rows_.resize(live_.size());
    for (Index series = 0; series < rows_.size(); ++series) {
      const Index cell = layer == Layer::cells ? series : profile.retained_parts[series].cell;
      rows_[series].inherent = !profile.has_biography || profile.cells[cell].inherent;
    }
  } else if (profile.has_biography) {
    for (const Cell& cell : profile.cells) states_.push_back(state_labelled(cell.label));
  }
}

Biography Playback::biography(Index series) const {
  if (!rows_.empty()) {
    const Row& row = rows_[series];
    return format::resolve(row.holding, row.revision, row.inherent);
  }
  Biography bytes;
  bytes.*kStateFields[index_of(states_.empty() ? State::inherent : states_[series])] =
      live_[series];
  return bytes;
}

void Playback::advance_to(std::size_t census) {
  const Census& target = profile_.censuses[census];
  if (profile_.is_dragnet() && layer_ == Layer::cells) {
    changed_.clear();
    for (; next_ <= census; ++next_) {
      play_rows(profile_.censuses[next_].offset, profile_.censuses[next_].cell_bytes);
    }
    corrections_.advance_to(target.era, [this](const format::Correction& correction) {
      rows_[correction.cell].revision += correction.change;
      changed_.add(correction.cell);
    });
    return;
  }
  // These censuses stand alone, so the ones between need no reading.
  if (!profile_.is_dragnet()) return play_samples(target);
  start_listing();
  play_rows(target.offset + target.cell_bytes, target.retained_bytes);
  end_listing();
}

void Playback::start_listing() {
  const auto listed = changed_.list().first(listed_);
  listed_before_.assign(listed.begin(), listed.end());
  changed_.clear();
}

// What the census before listed, and this one does not, is gone.
void Playback::end_listing() {
  listed_ = changed_.list().size();
  for (const Index series : listed_before_) {
    if (!changed_.add(series)) continue;
    live_[series] = 0;
    if (!rows_.empty()) rows_[series].holding = {};
  }
}

void Playback::play_samples(const Census& census) {
  const char* bytes =
      profile_.recording.rows.read(census.offset, census.cell_bytes, scratch_).data();
  const auto block = item_at<SampleBlock>(bytes, 0);
  bytes += sizeof block;
  block.width == 4 ? play_block<std::uint32_t>(block, bytes)
                   : play_block<std::int64_t>(block, bytes);
}

template <class Bytes>
void Playback::play_block(const SampleBlock& block, const char* values) {
  if (std::exchange(cells_offset_, block.cells_offset) == block.cells_offset &&
      listed_ == block.rows) {
    const std::span<const Index> cells = changed_.list().first(listed_);
    for (std::size_t row = 0; row < cells.size(); ++row)
      live_[cells[row]] = item_at<Bytes>(values, row);
    return;
  }
  const char* cells =
      profile_.recording.rows.read(block.cells_offset, block.rows * sizeof(Index), cells_scratch_)
          .data();
  start_listing();
  for (std::size_t row = 0; row < block.rows; ++row) {
    const auto cell = item_at<Index>(cells, row);
    // A label can come twice in one census, and then adds up.
    live_[cell] = (changed_.add(cell) ? 0 : live_[cell]) + item_at<Bytes>(values, row);
  }
  end_listing();
}

void Playback::play_rows(std::uint64_t offset, std::size_t size) {
  const std::string_view packed = profile_.recording.rows.read(offset, size, scratch_);
  // The reader wrote whole rows.
  (void)format::read_rows<format::CensusRow>(packed, [this](const format::CensusRow& next) {
    Row& row = rows_[next.cell];
    const bool repeated = !changed_.add(next.cell) && layer_ == Layer::retained_parts;
    if (!repeated) row.holding = {};
    row.holding += next.holding;
    row.allocated = next.allocated;
    row.error = next.error;
    live_[next.cell] = row.holding.live();
  });
}

BandPlayback::BandPlayback(const Profile& profile, const Grouping& grouping, StateSet states)
    : grouping_(grouping),
      states_(states),
      series_(profile, grouping.layer),
      direct_(!profile.has_biography && !profile.estimates && keeps_every_series_apart(grouping)),
      changed_(direct_ ? 0 : grouping.bands.size()) {
  if (direct_) return;
  live_.resize(grouping.bands.size());
  if (profile.estimates) {
    counted_variances_.resize(series_.size() * (grouping.by_state ? kStates.size() : 1));
    variances_.resize(grouping.bands.size());
  }
  if (profile.has_biography) {
    counted_.resize(series_.size());
    biographies_.resize(grouping.bands.size());
  } else {
    counted_live_.resize(series_.size());
  }
}

void BandPlayback::add(Index band, const Biography& change) {
  biographies_[band] += change;
  live_[band] += change.live();
  changed_.add(band);
}

// Samples are independent, so variances add, and a part of a cell's bytes has that part of its own.
void BandPlayback::update_variances(Index series) {
  const auto error = static_cast<double>(series_.error(series));
  const auto live = static_cast<double>(series_.live(series));
  for_each_share(series, [&](Index band, std::int64_t bytes) {
    const std::size_t slot = grouping_.by_state ? series * kStates.size() + band : series;
    const double now = live == 0 ? 0 : error * error * static_cast<double>(bytes) / live;
    variances_[band] += now - std::exchange(counted_variances_[slot], now);
  });
}

void BandPlayback::advance_to(std::size_t census) {
  series_.advance_to(census);
  if (direct_) return;
  changed_.clear();
  for (const Index series : series_.changed()) {
    const Index band = grouping_.band_of[series];
    if (band == kNone) continue;
    if (counted_.empty()) {
      const std::int64_t now = series_.live(series);
      live_[band] += now - std::exchange(counted_live_[series], now);
      changed_.add(band);
      continue;
    }
    const Biography all = series_.biography(series);
    const Biography now = states_.is_all() ? all : states_.keep(all);
    const Biography was = std::exchange(counted_[series], now);
    const Biography change{now.lag - was.lag, now.use - was.use, now.drag - was.drag,
                           now.void_ - was.void_, now.inherent - was.inherent};
    if (!grouping_.by_state) {
      add(band, change);
      continue;
    }
    for (const State state : kStates) {
      add(static_cast<Index>(index_of(state)), StateSet::of(state).keep(change));
    }
  }
  if (variances_.empty()) return;
  for (const Index series : series_.changed()) update_variances(series);
}

}  // namespace dragnet::report
