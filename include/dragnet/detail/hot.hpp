// The part of a capability that inline code uses. It is thread-local by value, so each field is
// one instruction away.
#pragma once

#include "dragnet/detail/closure.hpp"

// Left to itself, GCC keeps the offset of a site's cache in a saved register, which grows frames.
#if defined(__PIC__) && !defined(__PIE__)
#define DRAGNET_SITE_TLS
#else
#define DRAGNET_SITE_TLS [[gnu::tls_model("local-exec")]]
#endif

namespace dragnet::runtime {
struct Capability;
}

namespace dragnet::detail {

// Evaluation runs on the C++ stack, and these link the parts of it that a snapshot can show.
struct Frame {
  Frame* previous;
  union {
    __extension__ struct {
      InfoId info;
      StackId saved_stack;
    };
    std::uint64_t info_and_stack;
  };
};

// The cost-centre stack of a thread that has no capability. It is in no cache.
inline constexpr StackId kDetached = ~StackId{1};

// A type of its own, so that counting one does not make the compiler reload everything else.
struct Entries {
  std::uint64_t count;
};

// Note [Site caches]
// ~~~~~~~~~~~~~~~~~~
// Each allocation site and cost centre has one of these in each thread: what happened there the
// last time, and under which stack. A hit is one compare whose outcome is predicted, so nothing
// waits for a look-up; with a shared table indexed by stack, `stream` was half as fast. A miss goes
// to the capability's memo. The capability empties them all when the era or the user era changes.
struct SiteCache {
  static constexpr StackId kEmpty = ~StackId{0};
  StackId stack = kEmpty;
};
struct CellCache : SiteCache {
  std::uint64_t cell_and_era = 0;
  CellCounters* counters = nullptr;
};
struct PushCache : SiteCache {
  StackId pushed = kEmpty;
  Entries* entries = nullptr;
  std::uint32_t centre = 0;
};

// Note [Polling]
// ~~~~~~~~~~~~~~
// No fast path tests whether a census or another capability is waiting. Three tests that are there
// anyway lead to the poll: `fuel` runs out after some allocation, and another thread can spoil
// `stack_limit` and `touched`, which sends the next force, call or read down its slow path.
struct alignas(64) Hot {
  // Two stores in a row to one cache line cost as much as one. But `fuel` and `freed` must not be
  // neighbours, or they get one vector addition, which stalls.
  std::int64_t fuel = 0;  // bytes that may be allocated before the next poll
  Frame* frame = nullptr;
  std::int64_t freed = 0;  // bytes since the last poll
  StackId stack = kDetached;
  EraWord touched{};  // the word of a closure that has been used in this era
  Closure* free_lists[kMaxPayloadWords] = {};

  std::uintptr_t stack_limit = UINTPTR_MAX;
  Tally tally;
  Entries* entries = nullptr;  // by cost-centre stack
  runtime::Capability* capability = nullptr;

  DRAGNET_INLINE Closure*& free(std::size_t words) { return free_lists[words - 1]; }
};

#if defined(__PIC__) && !defined(__PIE__)
[[gnu::tls_model("initial-exec")]]
#endif
[[gnu::visibility("default")]] inline constinit thread_local Hot hot;

// Each cell's cost-centre stack.
extern StackId cell_stacks[];

DRAGNET_INLINE bool stack_needs_attention() {
#ifdef __x86_64__
  bool below;  // the builtin would cost a frame pointer
  asm volatile("cmp %1, %%rsp" : "=@ccb"(below) : "m"(hot.stack_limit));
  return below;
#else
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < peek_once(hot.stack_limit);
#endif
}

DRAGNET_INLINE void set_stack(StackId stack) {
  hot.stack = stack;
  asm volatile("" : : "m"(hot.stack));  // the tick thread reads it, so this store is never dead
}

// Links a frame for as long as it lives, then puts back the cost-centre stack.
class LinkedFrame : public Frame {
 public:
  DRAGNET_INLINE explicit LinkedFrame(InfoId info_id) {
    previous = hot.frame;
    info_and_stack = kProfiling ? std::uint64_t{hot.stack} << 32 | info_id : info_id;
    hot.frame = this;
  }
  DRAGNET_INLINE ~LinkedFrame() {
    hot.frame = previous;
    if constexpr (kProfiling) hot.stack = saved_stack;
  }
  LinkedFrame(const LinkedFrame&) = delete;
  LinkedFrame& operator=(const LinkedFrame&) = delete;
};

struct UpdateFrame : LinkedFrame {
  DRAGNET_INLINE explicit UpdateFrame(Closure* blackhole)
      : LinkedFrame(peek(blackhole->info)), updatee(blackhole) {}
  Closure* updatee;
};

// A borrowed callable, for the few places where the library calls back.
class Callback {
 public:
  template <class F>
  explicit Callback(F& function)
      : function_(const_cast<void*>(static_cast<const void*>(&function))),
        call_([](void* erased) { (*static_cast<F*>(erased))(); }) {}

  void operator()() const { call_(function_); }

 private:
  void* function_;
  void (*call_)(void*);
};

// Polls, applies -K, and moves to a new stack chunk if this one is full.
void call_with_stack(Callback callback);

}  // namespace dragnet::detail
