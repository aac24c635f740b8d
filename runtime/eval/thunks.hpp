// Updating a thunk.
//
//   thunk ---> blackhole ---> indirection to its value, or to the exception that it threw
//
// The three share a slot, and have consecutive info ids and cells. To the ledger each step is a
// death and a birth.
#pragma once

#include "runtime/heap/closures.hpp"

namespace dragnet::runtime {

// Evaluates it unless that has been begun. Unlike a force, this neither waits nor uses the value.
void speculate(Closure* thunk);

// Consumes the value, and wakes whatever waits for it.
void update(Closure* blackhole, Word value);
void update_with_exception(Closure* blackhole, std::exception_ptr exception);

}  // namespace dragnet::runtime
