#include "profiler/sampler.hpp"

#include <algorithm>
#include <cmath>

namespace dragnet::profiler {

// About 4 MB when they are merged.
constexpr std::size_t kMostEditsHeld = 1 << 16;

format::CensusRow Sampler::close_cell(CellId cell) {
  using enum detail::CellCounters::Slot;
  format::CensusRow row{cell, {}};
  format::Revision closed;
  double variance = 0;
  for (Ledger& ledger : ledgers_) {
    detail::CellCounters& counters = ledger.cells_[cell];
    row.holding += {counters.allocated + counters.held[kUnused], counters.held[kUsedNow],
                    counters.held[kIdle]};
    row.allocated += counters.allocated;
    variance += counters.variance;
    // A store to a quiet cell would make each ledger resident for every cell.
    if ((counters.held[kUsedNow] | counters.revoked[kUnused] | counters.revoked[kIdle]) == 0) {
      continue;
    }
    counters.held[kIdle] += std::exchange(counters.held[kUsedNow], 0);
    closed +=
        {-std::exchange(counters.revoked[kUnused], 0), -std::exchange(counters.revoked[kIdle], 0)};
  }
  if (closed != format::Revision{}) closing_edits_.push_back({cell, era_, closed});
  if (variance > 0 && row.holding.live() > 0) row.error = std::llround(std::sqrt(variance));
  return row;
}

void Sampler::take_census() {
  if (era_ == kLastEra) throw LimitReached("the profile has run out of eras");
  const std::vector<Cell>& cells = catalogue_.cells();
  while (rows_.size() < cells.size()) rows_.push_back({static_cast<CellId>(rows_.size()), {}});

  changed_.clear();
  latest_ = {};
  allocated_ = 0;
  for (format::CensusRow& known : rows_) {
    const format::CensusRow row = close_cell(known.cell);
    if (row != known) {
      known = row;
      changed_.push_back(row.cell);
    }
    latest_ += format::resolve(row.holding, {}, cells[row.cell].inherent);
    allocated_ += row.allocated;
  }
  history_ += latest_;

  ++era_;
  for (Ledger& ledger : ledgers_) ledger.begin_era(era_);
}

std::vector<format::Correction> Sampler::take_corrections() {
  std::vector<format::Correction> edits = std::exchange(closing_edits_, {});
  for (Ledger& ledger : ledgers_) ledger.drain_spans(edits);
  const auto place = [](const format::Correction& edit) {
    return std::uint64_t{edit.cell} << 32 | edit.era;
  };
  std::ranges::sort(edits, {}, place);

  auto kept = edits.begin();
  for (auto next = edits.begin(); next != edits.end();) {
    format::Correction sum = *next++;
    while (next != edits.end() && place(*next) == place(sum)) sum.change += next++->change;
    if (sum.change == format::Revision{}) continue;
    *kept++ = sum;
    const std::int64_t censuses = era_ - sum.era;
    const std::int64_t lag = sum.change.lag * censuses;
    const std::int64_t use = sum.change.use * censuses;
    history_ += {.lag = lag, .use = use, .drag = -use, .void_ = -lag};
  }
  edits.erase(kept, edits.end());
  return edits;
}

bool Sampler::corrections_full() const {
  std::size_t edits = closing_edits_.size();
  for (const Ledger& ledger : ledgers_) edits += ledger.evicted_.size();
  return edits >= kMostEditsHeld;
}

std::int64_t Sampler::allocated_by(CellId cell) const {
  std::int64_t bytes = 0;
  for (const Ledger& ledger : ledgers_) bytes += ledger.cells_[cell].allocated;
  return bytes;
}

}  // namespace dragnet::profiler
