// Ends eras. A census adds up the ledgers' counters, so it is O(cells) whatever the heap's size.
// No ledger may be in use meanwhile.
#pragma once

#include <deque>
#include <vector>

#include "profiler/catalogue.hpp"
#include "profiler/format/rows.hpp"
#include "profiler/ledger.hpp"

namespace dragnet::profiler {

class Sampler {
 public:
  Sampler(const Catalogue& catalogue, std::size_t max_cells)
      : catalogue_(catalogue), max_cells_(max_cells) {}

  Ledger& add_ledger() { return ledgers_.emplace_back(max_cells_, era_); }

  void take_census();

  // The edits since the last call, merged. Call it only between a census and the next use.
  std::vector<format::Correction> take_corrections();
  [[nodiscard]] bool corrections_full() const;

  // The era under way: the last census ended the one before.
  [[nodiscard]] Era era() const { return era_; }
  // As of the last census. Rows are indexed by cell.
  [[nodiscard]] const std::vector<format::CensusRow>& rows() const { return rows_; }
  [[nodiscard]] const std::vector<CellId>& changed() const { return changed_; }
  [[nodiscard]] const format::Biography& latest() const { return latest_; }
  [[nodiscard]] std::int64_t allocated() const { return allocated_; }
  // The sum over all censuses, with the corrections taken so far.
  [[nodiscard]] const format::Biography& history() const { return history_; }

  // Up to this moment, not the last census.
  [[nodiscard]] std::int64_t allocated_by(CellId cell) const;

 private:
  format::CensusRow close_cell(CellId cell);

  const Catalogue& catalogue_;
  std::size_t max_cells_;
  std::deque<Ledger> ledgers_;
  Era era_ = 1;
  std::vector<format::CensusRow> rows_;
  std::vector<CellId> changed_;
  std::vector<format::Correction> closing_edits_;
  format::Biography latest_;
  format::Biography history_;
  std::int64_t allocated_ = 0;
};

}  // namespace dragnet::profiler
