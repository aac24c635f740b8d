#include "runtime/native/pages/slots.hpp"

#include "runtime/native/pages/watch.hpp"

namespace dragnet::native {

Slots::Slots(std::uint64_t entropy)
    : next_chunk_(kRegionStart + page_of(entropy % ((kBlocksStart - kRegionStart) / 2))) {}

std::optional<Address> Slots::take() {
  if (free_.empty()) grow();
  if (free_.empty()) return std::nullopt;
  const Address page = free_.back();
  free_.pop_back();
  return page;
}

void Slots::grow() {
  // One more page follows, for code that reads a little past the end of a block.
  constexpr std::size_t kSlots = 63;
  constexpr std::size_t kChunkSize = (kSlots + 1) * kPageSize;
  const Address chunk = next_chunk_;
  if (!is_slot(chunk + kChunkSize)) return;
  next_chunk_ += kChunkSize;
  if (!map_at(chunk, kChunkSize)) return;

  // Pieces of a mapping can merge again only if it had memory before it was cut.
  clear_run(chunk, kSlots);
  isolate_run(chunk, kSlots);
  count_ += kSlots;
  for (std::size_t slot = kSlots; slot-- > 0;) free_.push_back(chunk + slot * kPageSize);
}

}  // namespace dragnet::native
