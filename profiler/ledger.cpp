#include "profiler/ledger.hpp"

namespace dragnet {

void detail::SpanCache::replace(OpenSpan& slot, OpenSpan span) noexcept {
  if (slot.bytes != 0) static_cast<profiler::Ledger*>(this)->evicted_[slot.key] += slot.bytes;
  slot = span;
}

namespace profiler {

Ledger::Ledger(std::size_t max_cells, Era era) : SpanCache{}, cells_(max_cells) {
  tally_.cells = cells_.data();
  tally_.spans = this;
  begin_era(era);
}

void Ledger::begin_era(Era era) {
  tally_.born_now = detail::born_in(era);
  tally_.used_now = detail::used_in(era);
}

void Ledger::drain_spans(std::vector<format::Correction>& corrections) {
  const auto open = [&](std::uint64_t key, std::int64_t bytes) {
    const auto cell = static_cast<CellId>(key >> 32);
    const auto word = static_cast<EraWord>(key);
    corrections.push_back(was_used(word)
                              ? format::Correction{cell, era_of(word) + 1, {.use = bytes}}
                              : format::Correction{cell, era_of(word), {.lag = bytes}});
  };
  for (detail::OpenSpan& slot : slots) {
    if (slot.bytes != 0) open(slot.key, std::exchange(slot.bytes, 0));
  }
  for (const auto& [key, bytes] : evicted_) open(key, bytes);
  evicted_.clear();
}

}  // namespace profiler
}  // namespace dragnet
