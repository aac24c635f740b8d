#include "runtime/heap/slabs.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "dragnet/detail/layout.hpp"

namespace dragnet::runtime {
namespace {

static_assert(std::endian::native == std::endian::little, "See Note [Free slots].");

[[gnu::no_sanitize_address]] inline void link_slot(void* slot, void* next) {
  static_cast<Closure*>(slot)->next_free = static_cast<Closure*>(next);
}

[[noreturn]] void out_of_memory(std::size_t bytes) {
  end_program(251, "out of memory (requested " + std::to_string(bytes) + " bytes)");
}

}  // namespace

Closure* Slabs::take(std::size_t words, bool may_grow) {
  std::unique_lock lock(mutex);
  if (std::vector<Closure*>& lists = partly_free_[words]; !lists.empty()) {
    Closure* const list = lists.back();
    lists.pop_back();
    return list;
  }
  while (empty_.empty()) {
    if (!may_grow) return nullptr;
    lock.unlock();
    add_chunk();
    lock.lock();
  }
  const std::size_t number = empty_.back();
  empty_.pop_back();
  Chunk& chunk = chunks_[number / kSlabsInChunk];
  chunk.words[number % kSlabsInChunk] = static_cast<std::uint8_t>(words);
  std::byte* const slab = chunk.slab(number % kSlabsInChunk);
  lock.unlock();

  const std::size_t size = sizeof(Closure) + 8 * words;
  std::byte* const last = slab + (kSlabBytes / size - 1) * size;
  for (std::byte* slot = slab; slot != last; slot += size) link_slot(slot, slot + size);
  link_slot(last, nullptr);
#ifdef DRAGNET_ASAN
  ASAN_POISON_MEMORY_REGION(slab, kSlabBytes);
#endif
  return reinterpret_cast<Closure*>(slab);
}

void Slabs::add_chunk() {
  auto* const memory = static_cast<std::byte*>(std::aligned_alloc(kChunkBytes, kChunkBytes));
  if (memory == nullptr) out_of_memory(kChunkBytes);
  // A small heap would pay for a whole huge page.
  if (size() != 0) madvise(memory, kChunkBytes, MADV_HUGEPAGE);

  const std::lock_guard lock(mutex);
  chunks_.push_back({memory});
  for (std::size_t i = 1; i <= kSlabsInChunk; ++i)
    empty_.push_back(chunks_.size() * kSlabsInChunk - i);
  grew_by(kChunkBytes);
}

void Slabs::grew_by(std::int64_t bytes) {
  greatest_size_ = std::max(greatest_size_, size_ += bytes);
}

Closure* Slabs::allocate_large(std::size_t words) {
  const std::size_t bytes = sizeof(Closure) + 8 * words;
  auto* const closure = static_cast<Closure*>(std::calloc(1, bytes));
  if (closure == nullptr) out_of_memory(bytes);
  if (bytes >= 2 * kChunkBytes) {
    const std::uintptr_t start = align_up(word_of(closure), kChunkBytes);
    const std::uintptr_t end = (word_of(closure) + bytes) / kChunkBytes * kChunkBytes;
    madvise(reinterpret_cast<void*>(start), end - start, MADV_HUGEPAGE);
  }
  const std::lock_guard lock(mutex);
  large_.insert(closure);
  grew_by(static_cast<std::int64_t>(bytes));
  return closure;
}

void Slabs::free_large(Closure* closure, std::size_t words) {
  {
    const std::lock_guard lock(mutex);
    large_.erase(closure);
    size_ -= static_cast<std::int64_t>(sizeof(Closure) + 8 * words);
  }
  std::free(closure);
}

void Slabs::orphan(Closure* slot, std::size_t words) {
  link_slot(slot, nullptr);
  hide_slot(slot, words);
}

// Returns whether it is empty.
bool Slabs::sweep_slab(std::byte* slab, std::size_t words) {
  Closure head{};
  void* tail = &head;
  bool empty = true;
  for_each_slot(slab, words, [&](Closure* slot) {
    if (is_free(slot)) {
      link_slot(std::exchange(tail, slot), slot);
    } else {
      empty = false;
    }
  });
  link_slot(tail, nullptr);
  if (!empty && head.next_free != nullptr) partly_free_[words].push_back(head.next_free);
  return empty;
}

void Slabs::sweep() {
  const std::lock_guard lock(mutex);
  for (std::vector<Closure*>& lists : partly_free_) lists.clear();
  std::erase_if(chunks_, [&](Chunk& chunk) {
    for (std::size_t slab = 0; slab < kSlabsInChunk; ++slab) {
      if (chunk.words[slab] != 0 && sweep_slab(chunk.slab(slab), chunk.words[slab])) {
        chunk.words[slab] = 0;
      }
    }
    if (std::ranges::count(chunk.words, 0) != kSlabsInChunk) return false;
    std::free(chunk.memory);
    size_ -= kChunkBytes;
    return true;
  });

  empty_.clear();
  for (std::size_t number = chunks_.size() * kSlabsInChunk; number-- > 0;) {
    if (chunks_[number / kSlabsInChunk].words[number % kSlabsInChunk] == 0)
      empty_.push_back(number);
  }
}

}  // namespace dragnet::runtime
