// The heap's fast paths: allocate, count, use and free. Everything rare is one call away.
#pragma once

#include <cstring>

#include "dragnet/detail/hot.hpp"
#include "dragnet/detail/site.hpp"

#ifdef DRAGNET_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace dragnet::detail {

// Is given the bytes that the fast path took from the fuel.
Closure* allocate_slowly(Site& site, CellCache& cache, std::int64_t charged) noexcept;
// Fills the cache for the current stack first. It does not poll, and returns the closure.
Closure* write_header_slowly(const Site& site, CellCache& cache, Closure* closure,
                             std::int64_t bytes) noexcept;
// The elements are zeroed. Throws std::length_error past the limit.
Closure* allocate_array(Site& site, CellCache& cache, std::size_t length);
void release_slowly(Closure* closure) noexcept;
void touch_slowly(Closure* closure) noexcept;
// Records the last use of a closure from an earlier era, and leaves it looking newly born, which
// the fast paths can free. Returns it, so that the caller has one value fewer to keep.
Closure* rejuvenate(Closure* closure, std::int64_t bytes) noexcept;
// Marks everything that the word reaches as shared. See Note [Counts].
void publish(Word word) noexcept;
// Until this is first called, counting alone frees everything.
void allow_cycles() noexcept;

// AddressSanitizer sees a slot on a free list as it would a freed block.
DRAGNET_INLINE void show_slot([[maybe_unused]] void* slot, [[maybe_unused]] std::size_t words) {
#ifdef DRAGNET_ASAN
  ASAN_UNPOISON_MEMORY_REGION(slot, sizeof(Closure) + 8 * words);
#endif
}
DRAGNET_INLINE void hide_slot([[maybe_unused]] void* slot, [[maybe_unused]] std::size_t words) {
#ifdef DRAGNET_ASAN
  ASAN_POISON_MEMORY_REGION(slot, sizeof(Closure) + 8 * words);
#endif
}

DRAGNET_INLINE void pop_slot(Closure* slot, std::size_t words) {
  show_slot(slot, words);
  hot.free(words) = slot->next_free;
}

DRAGNET_INLINE void free_slot(Closure* slot, std::size_t words, std::int64_t bytes) {
  slot->next_free = hot.free(words);
  hot.free(words) = slot;
  hot.freed += bytes;
  hide_slot(slot, words);
}

DRAGNET_INLINE void write_header(Closure* closure, const Site& site,
                                 [[maybe_unused]] const CellCache& cache,
                                 [[maybe_unused]] std::int64_t bytes) {
  closure->count_and_info = site.count_and_info;
#if DRAGNET_PROFILING
  closure->cell_and_era = cache.cell_and_era;
  cache.counters->allocated += bytes;
#endif
}

// Most often the site was merely last used under another stack.
template <std::size_t Words>
[[gnu::noinline]] Closure* allocate_out_of_line(Site& site, CellCache& cache) noexcept {
  Closure* const closure = hot.free(Words);
  if (hot.fuel < 0 || closure == nullptr) return allocate_slowly(site, cache, counted_bytes(Words));
  pop_slot(closure, Words);
  return write_header_slowly(site, cache, closure, counted_bytes(Words));
}

// The payload must be filled before anything else can poll.
template <const Info& Table, std::size_t Words>
DRAGNET_INLINE Closure* allocate() {
  constexpr std::int64_t bytes = counted_bytes(Words);
  Site& site = SiteOf<Table>::get();
  CellCache& cache = SiteOf<Table>::cache;
  Closure* const closure = hot.free(Words);
  if (DRAGNET_RARELY((hot.fuel -= bytes) < 0) || DRAGNET_RARELY(closure == nullptr) ||
      DRAGNET_RARELY(kProfiling && cache.stack != hot.stack)) {
    return allocate_out_of_line<Words>(site, cache);
  }
  pop_slot(closure, Words);
  write_header(closure, site, cache, bytes);
  return closure;
}

DRAGNET_INLINE void retain(Closure* closure) {
  if (peek(closure->count) > 0) [[likely]] {
    ++closure->count;
  } else {
    __atomic_fetch_add(&closure->count, 1, __ATOMIC_RELAXED);
  }
}

DRAGNET_INLINE void release(Closure* closure) {
  if (peek(closure->count) > 1) {
    --closure->count;
  } else {
    release_slowly(closure);
  }
}

// One compare, and no store after an era's first use.
DRAGNET_INLINE void touch([[maybe_unused]] Closure* closure) {
#if DRAGNET_PROFILING
  if (peek(closure->era) != peek(hot.touched)) [[unlikely]] {
    touch_slowly(closure);
  }
#endif
}

// Whether it was born in this era and is still unused, as most closures are at their last use.
DRAGNET_INLINE bool is_fresh([[maybe_unused]] const Closure* closure) {
#if DRAGNET_PROFILING
  return closure->era == hot.tally.born_now;
#else
  return true;
#endif
}

// The end of a fresh closure whose payload has been moved out.
template <std::size_t Words>
DRAGNET_INLINE void consume(Closure* closure) {
#if DRAGNET_PROFILING
  hot.tally.cells[closure->cell].held[CellCounters::kUnused] -= counted_bytes(Words);
#endif
  free_slot(closure, Words, counted_bytes(Words));
}

}  // namespace dragnet::detail
