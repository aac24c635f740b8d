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

struct CostCentreSite {
  const Where* where;
  StackCache pushed = {};
};

template <class Here>
inline constinit CostCentreSite cost_centre_site{&where_is<Here>};

StackId push_slowly(CostCentreSite& site) noexcept;

DRAGNET_INLINE void count_entry() {
  if constexpr (kProfiling) ++hot.entries[hot.stack];
}

}  // namespace detail

class CostCentreScope : detail::SavedStack {
 public:
  template <class Here>
  DRAGNET_INLINE explicit CostCentreScope(Here) {
    if constexpr (detail::kProfiling) {
      detail::CostCentreSite& site = detail::cost_centre_site<Here>;
      detail::StackId stack;
      if (!site.pushed.find(detail::hot.stack, stack)) [[unlikely]] {
        stack = detail::push_slowly(site);
      }
      detail::set_stack(stack);
      ++detail::hot.entries[stack];
    }
  }
};

}  // namespace dragnet
