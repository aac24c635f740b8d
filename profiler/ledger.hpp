#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "dragnet/detail/tally.hpp"
#include "profiler/format/biography.hpp"
#include "profiler/ids.hpp"
#include "profiler/reserved_array.hpp"

namespace dragnet::profiler {

// One capability's counters. A heap reports born, used and died through `tally()`.
class Ledger : private detail::SpanCache {
 public:
  Ledger(std::size_t max_cells, Era era);

  // Good until the next census.
  [[nodiscard]] const detail::Tally& tally() const { return tally_; }

 private:
  friend class Sampler;
  friend struct detail::SpanCache;

  void begin_era(Era era);
  // Moves out the edits that open each revoked span. The sampler has those that close them.
  void drain_spans(std::vector<format::Correction>& corrections);

  ReservedArray<detail::CellCounters> cells_;
  absl::flat_hash_map<std::uint64_t, std::int64_t> evicted_;
  detail::Tally tally_;
};

}  // namespace dragnet::profiler
