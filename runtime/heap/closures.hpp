// Reading any closure through its info table.
#pragma once

#include <bit>

#include "runtime/process.hpp"

namespace dragnet::runtime {

inline const InfoEntry& entry_of(const Closure* closure) {
  return info_entries[peek(closure->info)];
}

inline ThunkKind thunk_kind_of(const Closure* closure) {
  return entry_of(closure).site->info.thunk_kind;
}

inline bool is_future(const Closure* closure) {
  return thunk_kind_of(closure) == ThunkKind::future;
}

// Null unless it is an update frame.
inline const Closure* updatee_of(const Frame* frame) {
  return info_entries[frame->info].kind == Kind::blackhole
             ? static_cast<const UpdateFrame*>(frame)->updatee
             : nullptr;
}

inline bool is_array(const InfoEntry& entry) {
  return entry.kind == Kind::array || entry.kind == Kind::mutable_array;
}

inline std::size_t array_words(const Site& site, std::size_t length) {
  return 1 + (length * site.info.bytes + 7) / 8;
}

inline std::size_t words_of(Closure* closure, const InfoEntry& entry) {
  return is_array(entry) ? array_words(*entry.site, *payload_of<std::size_t>(closure))
                         : entry.words;
}

inline std::int64_t bytes_of(Closure* closure, const InfoEntry& entry) {
  return is_array(entry) ? counted_bytes(words_of(closure, entry)) : entry.counted;
}

// Calls `visit(child)` for each closure that this one points to.
template <class Visit>
DRAGNET_INLINE void for_each_child(Closure* closure, const InfoEntry& entry, Visit visit) {
  const std::uint64_t pointers = entry.pointers;
  if (pointers == 0) return;
  const auto visit_fields = [&](const Word* words) __attribute__((always_inline)) {
    for (std::uint64_t left = pointers; left != 0; left &= left - 1) {
      if (const Word word = words[static_cast<unsigned>(std::countr_zero(left))])
        visit(closure_at(word));
    }
  };
  const Word* words = payload_of<Word>(closure);
  if (!is_array(entry)) [[likely]] {
    return visit_fields(words);
  }
  const std::size_t stride = entry.words;
  for (std::size_t elements = *words++; elements != 0; --elements, words += stride)
    visit_fields(words);
}

// `rejuvenate`, without the poll.
DRAGNET_INLINE Closure* make_fresh(Closure* closure, [[maybe_unused]] std::int64_t bytes) {
#if DRAGNET_PROFILING
  const EraWord word = std::exchange(closure->era, hot.tally.born_now);
  hot.tally.used_up(closure->cell, word, bytes);
#endif
  return closure;
}

// What lets go of the word that a foreign closure holds. It may run any code, on any thread.
using Disposer = void (*)(Word);
inline Disposer disposer_of(const InfoEntry& entry) {
  return reinterpret_cast<Disposer>(entry.code);
}

// Takes no notice of its children, or of what a foreign closure holds.
void free_closure(Closure* closure, const InfoEntry& entry);

// The slow path of allocation, for the runtime's own closures. The payload is not set.
Closure* allocate_closure(Site& site, CellCache& cache, std::size_t words, std::int64_t bytes);

// Whether the program has done anything that could make a cycle.
inline constinit std::atomic<bool> cycles_possible = false;

}  // namespace dragnet::runtime
