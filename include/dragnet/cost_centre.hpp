// Cost centres. In a plain build they compile to nothing.
//
//   long parse(Text line) { SCC(); ... }     named after the function
//   { SCC("setup"); ... }                    named by hand
#pragma once

#include "dragnet/function.hpp"

// Pushes a cost centre, and counts an entry, until the end of the enclosing block.
#define DRAGNET_SCC(...)                                                                 \
  const ::dragnet::CostCentreScope DRAGNET_JOIN(dragnet_scc_, __LINE__)([] {             \
    return ::dragnet::detail::SourceLine{__FILE__, __LINE__ __VA_OPT__(, ) __VA_ARGS__}; \
  })

// Counts another entry to the current cost centre: a self tail call that is written as a loop.
#define DRAGNET_SCC_AGAIN() ::dragnet::detail::count_entry()

#define DRAGNET_JOIN(a, b) DRAGNET_JOIN_EXPANDED(a, b)
#define DRAGNET_JOIN_EXPANDED(a, b) a##b

namespace dragnet {
namespace detail {

template <class Here>
DRAGNET_SITE_TLS inline constinit thread_local PushCache push_cache;

// Fills the cache. Each push waits for the one before, so the stacks go and come in registers.
StackId look_up_push(const Where& centre, PushCache& cache, StackId stack) noexcept;

DRAGNET_INLINE void count_entry() {
  if constexpr (kProfiling) ++hot.entries[hot.stack].count;
}

}  // namespace detail

class CostCentreScope : detail::SavedStack {
 public:
  template <class Here>
  DRAGNET_INLINE explicit CostCentreScope(Here) {
    if constexpr (detail::kProfiling) {
      detail::PushCache& cache = detail::push_cache<Here>;
      const detail::StackId stack = detail::hot.stack;
      detail::StackId pushed = cache.pushed;
      // Recursion is the second case.
      if (stack != cache.stack && DRAGNET_RARELY(stack != pushed)) {
        pushed = detail::look_up_push(detail::where_is<Here>, cache, stack);
      }
      detail::set_stack(pushed);
      ++cache.entries->count;
    }
  }
};

}  // namespace dragnet
