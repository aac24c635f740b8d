// Updating a thunk.
//
//   thunk ---> blackhole ---> indirection to its value, or to the exception that it threw
//
// The three share a slot, and have consecutive info ids and cells. To the ledger each step is a
// death and a birth.
#pragma once

#include "runtime/heap/closures.hpp"

namespace dragnet::runtime {

struct UpdateFrame : LinkedFrame {
  explicit UpdateFrame(Closure* blackhole, InfoId id) : LinkedFrame(id), updatee(blackhole) {}
  Closure* updatee;
};

// The ledger's side of the first step, which is the thunk's use.
DRAGNET_INLINE void tally_blackholing([[maybe_unused]] Closure* thunk,
                                      [[maybe_unused]] const InfoEntry& entry) {
#if DRAGNET_PROFILING
  if (!is_fresh(thunk)) make_fresh(thunk, entry.counted);
  hot.tally.cells[thunk->cell].held[CellCounters::kUnused] -= entry.counted;
  hot.tally.reborn(++thunk->cell, entry.counted);
#endif
}

// Evaluates it unless that has been begun. Unlike a force, this neither waits nor uses the value.
void speculate(Closure* thunk);

// Consumes the value, and wakes whatever waits for it.
void update(Closure* blackhole, Word value);
void update_with_exception(Closure* blackhole, std::exception_ptr exception);

}  // namespace dragnet::runtime
