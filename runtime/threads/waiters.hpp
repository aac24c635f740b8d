// Which suspended contexts wait for which blackhole, and which of them can never be woken.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "runtime/threads/context.hpp"

namespace dragnet::runtime {

// Note [Rings]
// A context that waits for a thunk waits for the context that is evaluating it. Where such waits
// form a ring, the thunks need their own values, and one context in the ring is given <<loop>>.
// Those that only wait for the ring are left alone: a handler inside it may yet give them a value.
class Waiters {
 public:
  // Adds this thread's context, whose frames then stay as they are until it is taken.
  void add_current(const Closure* blackhole);
  std::vector<Context*> take_all(const Closure* closure);

  // Takes one context from each ring.
  std::vector<Context*> take_from_rings();
  // Counts a switch of context. Searches are spaced out so that each switch pays a fixed share.
  bool ring_search_is_due() { return may_have_ring_ && ++switches_ > last_search_cost_; }

  // Null if none waits for a future.
  Context* take_oldest_on_future();

 private:
  struct Waiter {
    Context* context;
    const Frame* top;
  };
  struct Wait {
    Context* context;
    const Closure* awaited;
  };

  // For each thunk that is waited for, the wait for another thunk that holds up its evaluation.
  absl::flat_hash_map<const Closure*, Wait> find_stalled_thunks();
  Context* take(Wait wait);

  absl::flat_hash_map<const Closure*, std::vector<Waiter>> by_closure_;
  bool may_have_ring_ = false;
  std::size_t switches_ = 0;
  std::size_t last_search_cost_ = 0;
};

}  // namespace dragnet::runtime
