// What a closure is: a header, then the payload that its info table describes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "dragnet/detail/tally.hpp"

#ifndef DRAGNET_PROFILING
#error "Link dragnet::runtime or dragnet::runtime_plain, or define DRAGNET_PROFILING as 1 or 0."
#endif

#define DRAGNET_INLINE [[gnu::always_inline]] inline
#define DRAGNET_RARELY(condition) __builtin_expect_with_probability(condition, 0, 0.999)

#if defined(__has_feature)
#define DRAGNET_HAS_FEATURE(name) __has_feature(name)
#else
#define DRAGNET_HAS_FEATURE(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || DRAGNET_HAS_FEATURE(address_sanitizer)
#define DRAGNET_ASAN 1
#endif
#if defined(__SANITIZE_THREAD__) || DRAGNET_HAS_FEATURE(thread_sanitizer)
#define DRAGNET_TSAN 1
#endif

namespace dragnet::detail {

inline constexpr bool kProfiling = DRAGNET_PROFILING;

// A pointer to a closure, with the low bit set if it may be unevaluated. 0 is `nil`.
using Word = std::uintptr_t;
inline constexpr Word kLazyTag = 1;

using InfoId = std::uint32_t;

// Note [Counts]
// ~~~~~~~~~~~~~
//   1 or more   that many references, all on one capability: plain arithmetic
//   negative    kShared and the references, on any capability: atomic arithmetic
//
// A closure becomes shared, with everything it reaches, before another capability can see it. It
// becomes plain again only in the hands of its last owner. So the sign cannot change under a thread
// that holds a reference, and testing it needs no ordering.
inline constexpr std::int32_t kShared = INT32_MIN;

// The unions let two fields be one store, without telling the compiler that it may alias anything.
struct Closure {
  union {
    __extension__ struct {
      std::int32_t count;
      InfoId info;
    };
    std::uint64_t count_and_info;
    Closure* next_free;  // see Note [Free slots] in runtime/heap/slabs.hpp
  };
#if DRAGNET_PROFILING
  union {
    __extension__ struct {
      CellId cell;
      EraWord era;
    };
    std::uint64_t cell_and_era;
  };
#endif
};
static_assert(sizeof(Closure) == (kProfiling ? 16 : 8));

inline constexpr std::size_t kMaxPayloadWords = 64;

// At least one word, so that a thunk has room for its value.
constexpr std::size_t payload_words(std::size_t bytes) { return bytes == 0 ? 1 : (bytes + 7) / 8; }
// As in GHC, a profile leaves out the profiling header.
constexpr std::int64_t counted_bytes(std::size_t words) {
  return static_cast<std::int64_t>(8 + 8 * words);
}

DRAGNET_INLINE Closure* closure_at(Word word) {
  return reinterpret_cast<Closure*>(word & ~kLazyTag);
}
DRAGNET_INLINE Word word_of(const Closure* closure) { return reinterpret_cast<Word>(closure); }

template <class T>
DRAGNET_INLINE T* payload_of(Closure* closure) {
  return reinterpret_cast<T*>(closure + 1);
}
DRAGNET_INLINE Closure* closure_around(const void* payload) {
  return static_cast<Closure*>(const_cast<void*>(payload)) - 1;
}

// Reads a field that another thread may be writing, where any value that it has held leads to a
// slow path that reads it again atomically. An atomic load here would be a barrier to the compiler.
template <class T>
DRAGNET_INLINE T peek(const T& field) {
#ifdef DRAGNET_TSAN
  T value;
  __atomic_load(&field, &value, __ATOMIC_ACQUIRE);
  return value;
#else
  return field;
#endif
}

// The same, for a field that must be read exactly once, every time.
template <class T>
DRAGNET_INLINE T peek_once(const T& field) {
#ifdef DRAGNET_TSAN
  return peek(field);
#else
  return static_cast<const volatile T&>(field);
#endif
}

}  // namespace dragnet::detail
