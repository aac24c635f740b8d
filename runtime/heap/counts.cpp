// The slow paths of counting and use. See Note [Counts] in dragnet/detail/closure.hpp.
#include "dragnet/parallel.hpp"
#include "runtime/heap/accounts.hpp"
#include "runtime/heap/slabs.hpp"
#include "runtime/threads/capability.hpp"

namespace dragnet::runtime {
namespace {

// Returns whether that was the last reference. The count then stays at 1, so that a poll sees a
// closure that is waiting to be freed as a root.
DRAGNET_INLINE bool drop_reference(Closure* closure) {
  const std::int32_t count = peek(closure->count);
  if (count == 1) return true;
  if (count > 1) {
    closure->count = count - 1;
    return false;
  }
  if (__atomic_fetch_sub(&closure->count, 1, __ATOMIC_ACQ_REL) != kShared + 1) return false;
  closure->count = 1;
  return true;
}

DRAGNET_INLINE void free_small(Closure* closure, std::size_t words, std::int64_t bytes) {
#if DRAGNET_PROFILING
  hot.tally.died(closure->cell, closure->era, bytes);
#endif
  free_slot(closure, words, bytes);
}

[[gnu::noinline]] void free_unusual(Closure* closure, const InfoEntry& entry) {
  const Word held = *payload_of<Word>(closure);
  free_closure(closure, entry);
  if (entry.kind == Kind::foreign) disposer_of(entry)(held);
}

// Frees everything that only this closure holds. A list never touches the worklist.
[[gnu::noinline]] void free_all(Closure* closure) {
  std::vector<Closure*>& worklist = hot.capability->worklist;
  std::size_t pending = 0;  // not its size, since disposing of a foreign word can come back here
  for (;;) {
    const InfoEntry& entry = info_entries[closure->info];
    Closure* next = nullptr;
    for_each_child(closure, entry, [&](Closure* child) {
      if (!drop_reference(child)) return;
      if (next != nullptr) {
        worklist.push_back(next);
        ++pending;
      }
      next = child;
    });
    if (entry.kind < Kind::array || entry.kind == Kind::mutable_variable) [[likely]] {
      free_small(closure, entry.words, entry.counted);
    } else {
      free_unusual(closure, entry);
    }
    if (next == nullptr) {
      if (pending-- == 0) return;
      next = worklist.back();
      worklist.pop_back();
    }
    closure = next;
  }
}

// Most deaths are of a few small closures. Code for each shape lets the processor predict where the
// children are, when `free_all` has to wait for the bitmap. A shape is a bitmap under a leading 1.
constexpr std::size_t kMostShapedWords = 4;
constexpr unsigned kMostShapedDepth = 8;

DRAGNET_INLINE void free_dead(Closure* closure, unsigned depth);

template <std::size_t Shape>
void free_shaped(Closure* closure, unsigned depth, std::int64_t bytes) {
  constexpr std::size_t words = std::bit_width(Shape | 2) - 1;
  const auto fields = *payload_of<std::array<Word, words>>(closure);
  free_small(closure, words, bytes);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < words; ++i) {
    if ((Shape >> i & 1) != 0 && fields[i] != 0 && drop_reference(closure_at(fields[i]))) {
      free_dead(closure_at(fields[i]), depth + 1);
    }
  }
}

template <std::size_t... Shapes>
constexpr auto shaped_freers(std::index_sequence<Shapes...>) {
  return std::array{&free_shaped<Shapes>...};
}

DRAGNET_INLINE void free_dead(Closure* closure, unsigned depth) {
  static constexpr auto kFreers = shaped_freers(std::make_index_sequence<2 << kMostShapedWords>());
  const InfoEntry& entry = info_entries[closure->info];
  if (entry.kind >= Kind::array || entry.words > kMostShapedWords || depth == kMostShapedDepth) {
    return free_all(closure);
  }
  kFreers[std::size_t{1} << entry.words | entry.pointers](closure, depth, entry.counted);
}

[[gnu::noinline]] Closure* poll_and_make_fresh(Closure* closure, std::int64_t bytes) {
  poll();
  return make_fresh(closure, bytes);
}

// A std::thread drops what it captured after its body has detached. The count must not change
// outside a capability, where a heap pass would not wait for it.
[[gnu::noinline, gnu::cold]] void release_from_outside(Closure* closure) {
  attached([&] { release(closure); });
}

}  // namespace

void free_closure(Closure* closure, const InfoEntry& entry) {
  const std::size_t words = words_of(closure, entry);
  const std::int64_t bytes = bytes_of(closure, entry);
  if (words <= kMaxPayloadWords) return free_small(closure, words, bytes);
#if DRAGNET_PROFILING
  hot.tally.died(closure->cell, closure->era, bytes);
#endif
  hot.freed += bytes;
  slabs().free_large(closure, words);
}

}  // namespace dragnet::runtime

namespace dragnet::detail {

using namespace runtime;  // NOLINT

void release_slowly(Closure* closure) noexcept {
  if (hot.capability == nullptr) [[unlikely]] {
    return release_from_outside(closure);
  }
  if (drop_reference(closure)) free_dead(closure, 0);
}

void publish(Word word) noexcept {
  if (word == 0 || peek(closure_at(word)->count) < 0) return;
  std::vector<Closure*>& worklist = this_capability().worklist;
  const std::size_t others = worklist.size();
  const auto mark = [&](Closure* closure) {
    if (peek(closure->count) < 0) return;
    closure->count |= kShared;
    worklist.push_back(closure);
  };
  for (mark(closure_at(word)); worklist.size() != others;) {
    Closure* const closure = worklist.back();
    worklist.pop_back();
    for_each_child(closure, entry_of(closure), mark);
  }
}

#if DRAGNET_PROFILING

namespace {

[[gnu::noinline]] void touch_in_general(Closure* closure) noexcept {
  if (peek_once(hot.touched) == EraWord{}) poll();
  EraWord word;
  __atomic_exchange(&closure->era, &hot.tally.used_now, &word, __ATOMIC_RELAXED);
  hot.tally.used(closure->cell, word, bytes_of(closure, entry_of(closure)));
}

[[gnu::noinline]] void touch_old(Closure* closure) noexcept {
  if (peek_once(hot.touched) == EraWord{} || peek(closure->count) < 0) {
    return touch_in_general(closure);
  }
  const std::int64_t bytes = bytes_of(closure, entry_of(closure));
  hot.tally.used(closure->cell, std::exchange(closure->era, hot.tally.used_now), bytes);
}

}  // namespace

void touch_slowly(Closure* closure) noexcept {
  // One compare says that it is fresh, and that nobody has asked for a poll.
  const EraWord touched = peek_once(hot.touched);
  const InfoEntry& entry = entry_of(closure);
  if (EraWord{static_cast<std::uint32_t>(peek(closure->era)) + 1} != touched ||
      peek(closure->count) < 0 || entry.kind >= Kind::array) {
    return touch_old(closure);
  }
  closure->era = touched;
  hot.tally.used_when_fresh(closure->cell, entry.counted);
}

#endif

// A loop that only takes old data apart would otherwise never poll.
Closure* rejuvenate(Closure* closure, std::int64_t bytes) noexcept {
  if (DRAGNET_RARELY(peek_once(hot.touched) == EraWord{}))
    return poll_and_make_fresh(closure, bytes);
  return make_fresh(closure, bytes);
}

}  // namespace dragnet::detail
