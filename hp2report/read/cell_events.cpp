#include "hp2report/read/cell_events.hpp"

#include <algorithm>
#include <cmath>

#include "hp2report/read/input.hpp"
#include "hp2report/read/limits.hpp"
#include "profiler/format/rows.hpp"

namespace dragnet::report {
namespace {

std::int64_t plausible(std::int64_t bytes) {
  if (bytes > limits::kBytes) [[unlikely]]
    throw Damage("a census has an impossible size");
  return std::max<std::int64_t>(bytes, 0);
}

format::Holding plausible(const format::Holding& holding) {
  return {plausible(holding.unused), plausible(holding.used), plausible(holding.idle)};
}

template <class Row, class Visit>
void visit_rows(std::string_view rows, Visit visit) {
  if (!format::read_rows<Row>(rows, visit)) throw Damage("an event ends inside a row");
}

void require_whole(const Payload& fields) {
  if (!fields.ok()) throw Damage("one of Dragnet's events is too short");
}

}  // namespace

Index& CellEvents::Ids::slot(std::uint32_t id) {
  if (id >= limits::kDefinitions) throw Damage(fmt::format("{} {} is out of range", kind_, id));
  if (id >= indices_.size()) indices_.resize(id + 1, kNone);
  return indices_[id];
}

Index CellEvents::Ids::operator[](std::uint32_t id) const {
  if (id >= indices_.size() || indices_[id] == kNone) [[unlikely]] {
    throw Damage(fmt::format("{} {} is used before it is defined", kind_, id));
  }
  return indices_[id];
}

void CellEvents::take(const RawEvent& event) {
  using format::Event;
  constexpr std::size_t kMaxNotices = 100;
  Payload fields(event.payload);
  switch (static_cast<Event>(event.id)) {
    case Event::stack:
      return define_stack(fields);
    case Event::site:
      return define_site(fields);
    case Event::cell:
      return define_cell(fields);
    case Event::retainer_set:
      return define_retainer_set(fields);
    case Event::census_rows:
      return take_census_rows(event.payload);
    case Event::retainer_rows:
      return take_retainer_rows(event.payload);
    case Event::census_end:
      return end_census(static_cast<double>(event.nanoseconds) / 1e9, fields);
    case Event::correction_rows:
      return take_corrections(event.payload);
    case Event::corrections_end:
      return end_corrections();
    case Event::notice:
      if (const std::string_view text = fields.z();
          profile_.notices.size() < kMaxNotices &&
          std::ranges::count(profile_.notices, text) == 0) {
        profile_.notices.emplace_back(text);
      }
      return;
    default:
      return;
  }
}

void CellEvents::define_stack(Payload& fields) {
  const std::uint32_t id = fields.u32();
  const std::uint32_t parent = fields.u32();
  const std::uint32_t centre = fields.u32();
  require_whole(fields);
  if (id == 0) return;
  const Index stack =
      definitions_.child_of(stack_with_id(parent), definitions_.cost_centre_with_id(centre));
  stacks_.slot(id) = stack;
  profile_.stacks[stack].id = id;
}

void CellEvents::define_site(Payload& fields) {
  const Index index = definitions_.site_at(fields.u64());
  Site& site = profile_.sites[index];
  site.description = fields.z();
  site.type = fields.z();
  site.closure_type = fields.z();
  require_whole(fields);
}

void CellEvents::define_cell(Payload& fields) {
  Cell cell;
  cell.id = fields.u32();
  cell.stack = stack_with_id(fields.u32());
  cell.site = definitions_.site_at(fields.u64());
  cell.era = fields.u32();
  const std::uint8_t flags = fields.u8();
  require_whole(fields);
  cell.inherent = (flags & format::cell_flag::inherent) != 0;
  cell.filtered_out = (flags & format::cell_flag::filtered_out) != 0;
  Index& index = cells_.slot(cell.id);
  if (index == kNone) {
    index = static_cast<Index>(profile_.cells.size());
    profile_.cells.emplace_back();
    live_.push_back(0);
  }
  profile_.cells[index] = std::move(cell);
}

void CellEvents::define_retainer_set(Payload& fields) {
  RetainerSet set;
  set.id = fields.u32();
  set.filtered_out = (fields.u8() & format::cell_flag::filtered_out) != 0;
  require_whole(fields);
  while (fields.rest().size() >= 4) set.stacks.push_back(stack_with_id(fields.u32()));
  Index& index = sets_.slot(set.id);
  if (index == kNone) {
    index = static_cast<Index>(profile_.retainer_sets.size());
    profile_.retainer_sets.emplace_back();
  }
  profile_.retainer_sets[index] = std::move(set);
}

void CellEvents::take_census_rows(std::string_view rows) {
  visit_rows<format::CensusRow>(rows, [this](const format::CensusRow& row) {
    limits::require_room(pending_rows_++, limits::kPendingRows, "rows in a census");
    const Index cell = cells_[row.cell];
    const format::Holding holding = plausible(row.holding);
    total_ = plausible(total_ + holding.live() - std::exchange(live_[cell], holding.live()));
    format::append_row(cell_rows_, format::CensusRow{cell, holding, plausible(row.allocated),
                                                     plausible(row.error)});
  });
}

void CellEvents::take_retainer_rows(std::string_view rows) {
  visit_rows<format::RetainerRow>(rows, [this](const format::RetainerRow& row) {
    limits::require_room(pending_rows_++, limits::kPendingRows, "rows in a census");
    const RetainedPart part{sets_[row.set], cells_[row.cell]};
    const auto [entry, fresh] =
        parts_.try_emplace({part.set, part.cell}, profile_.retained_parts.size());
    if (fresh) {
      limits::require_room(entry->second, limits::kDefinitions, "pairs of retainer set and cell");
      profile_.retained_parts.push_back(part);
    }
    const format::Holding holding = plausible(row.holding);
    retained_total_ = plausible(retained_total_ + holding.live());
    format::append_row(retained_rows_, format::CensusRow{entry->second, holding});
  });
}

void CellEvents::end_census(double time, Payload& fields) {
  limits::require_room(profile_.censuses.size(), limits::kCensuses, "censuses");
  const auto bytes = [&fields] { return plausible(static_cast<std::int64_t>(fields.u64())); };
  Tape& tape = profile_.recording.rows;
  Census census{.time = time, .live = total_};
  census.era = fields.u32();
  census.high_water = bytes();
  census.allocated = bytes();
  census.resident = bytes();
  require_whole(fields);
  if (!profile_.censuses.empty()) census.time = std::max(time, profile_.censuses.back().time);
  census.offset = tape.size();
  census.cell_bytes = static_cast<std::uint32_t>(cell_rows_.size());
  census.retained_bytes = static_cast<std::uint32_t>(retained_rows_.size());
  tape.append(cell_rows_);
  tape.append(retained_rows_);
  profile_.censuses.push_back(census);
  cell_rows_.clear();
  retained_rows_.clear();
  pending_rows_ = 0;
  retained_total_ = 0;
}

void CellEvents::take_corrections(std::string_view rows) {
  visit_rows<format::Correction>(rows, [this](const format::Correction& row) {
    limits::require_room(batch_.size(), limits::kPendingRows, "corrections in a batch");
    corrected_bytes_ += std::abs(static_cast<double>(row.change.lag)) +
                        std::abs(static_cast<double>(row.change.use));
    if (corrected_bytes_ > 4.0 * limits::kBytes)
      throw Damage("a correction has an impossible size");
    batch_.push_back({cells_[row.cell], row.era, row.change});
  });
}

void CellEvents::end_corrections() {
  for (const format::Correction& correction : batch_)
    profile_.recording.corrections.add(correction);
  batch_.clear();
  corrected_censuses_ = profile_.censuses.size();
}

void CellEvents::finish() {
  profile_.recording.corrections.seal();
  if (profile_.censuses.empty()) return;
  profile_.allocated =
      std::max<std::uint64_t>(profile_.allocated, profile_.censuses.back().allocated);
  const std::size_t uncorrected = profile_.censuses.size() - corrected_censuses_;
  if (profile_.has_biography && profile_.truncated() && uncorrected > 0) {
    profile_.warnings.push_back(
        fmt::format("uses during the last {} may be missing, which overstates drag and void",
                    show_count(uncorrected, "census", "censuses")));
  }
}

}  // namespace dragnet::report
