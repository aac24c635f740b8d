// Where closures live: slabs of one size of slot, cut from chunks that come from malloc, and a
// block of its own for each large array.
//
// Note [Free slots]
// ~~~~~~~~~~~~~~~~~
// Freeing a slot is one push onto its thread's list, and no slab keeps a count. The link lies over
// the header's count and info. A pointer has 47 bits, so what then reads as the info id is below
// 2^15, and real ids start above that: a walk can tell free slots from closures. Empty slabs are
// found by such a walk, the sweep, when the heap would otherwise grow although much of it is free.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <array>
#include <mutex>
#include <vector>

#include "runtime/heap/closures.hpp"

namespace dragnet::runtime {

inline constexpr InfoId kFirstInfoId = 1 << 16;

class Slabs {
 public:
  // A list of free slots. It is null only if that needs a new chunk and `may_grow` is false.
  Closure* take(std::size_t words, bool may_grow);

  // Zeroed.
  Closure* allocate_large(std::size_t words);
  void free_large(Closure* closure, std::size_t words);

  // Bytes taken from malloc.
  [[nodiscard]] std::int64_t size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::int64_t greatest_size() const { return greatest_size_; }

  // The rest are for a stopped world.

  // Each walk is a function of its own, and so has the registers to itself.
  template <class Visit>
  [[gnu::noinline, gnu::flatten]] void for_each_closure(Visit visit) const {
    for (const Chunk& chunk : chunks_) {
      for (std::size_t slab = 0; slab < kSlabsInChunk; ++slab) {
        if (chunk.words[slab] == 0) continue;
        for_each_slot(chunk.slab(slab), chunk.words[slab], [&](Closure* slot) {
          if (!is_free(slot)) visit(slot);
        });
      }
    }
    for (Closure* closure : large_) visit(closure);
  }

  // Frees a slot without putting it on any list. A sweep must follow.
  static void orphan(Closure* slot, std::size_t words);
  // Gathers all free slots, which the capabilities must then forget, and gives up empty slabs.
  void sweep();

  std::mutex mutex;

 private:
  static constexpr std::size_t kSlabBytes = 32 << 10;
  static constexpr std::size_t kChunkBytes = 2 << 20;  // a huge page
  static constexpr std::size_t kSlabsInChunk = kChunkBytes / kSlabBytes;

  struct Chunk {
    std::byte* memory;
    std::array<std::uint8_t, kSlabsInChunk> words{};  // of each slab's payloads; 0 if it is empty

    [[nodiscard]] std::byte* slab(std::size_t index) const { return memory + index * kSlabBytes; }
  };

  template <class Visit>
  DRAGNET_INLINE static void for_each_slot(std::byte* slab, std::size_t words, Visit visit) {
    const std::size_t size = sizeof(Closure) + 8 * words;
    for (std::byte* const last = slab + kSlabBytes - size; slab <= last; slab += size) {
      visit(reinterpret_cast<Closure*>(slab));
    }
  }

  [[gnu::no_sanitize_address]] static bool is_free(const Closure* slot) {
    return slot->info < kFirstInfoId;
  }

  void add_chunk();
  void grew_by(std::int64_t bytes);
  bool sweep_slab(std::byte* slab, std::size_t words);

  std::vector<Chunk> chunks_;
  std::vector<std::size_t> empty_;  // slabs, numbered across the chunks
  std::array<std::vector<Closure*>, kMaxPayloadWords + 1> partly_free_;
  absl::flat_hash_set<Closure*> large_;
  std::atomic<std::int64_t> size_ = 0;
  std::int64_t greatest_size_ = 0;
};

inline Slabs& slabs() { return forever<Slabs>(); }

}  // namespace dragnet::runtime
