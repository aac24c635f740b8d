// Each capability's loop: run a context that is ready, or else a spark, or else sleep.
#pragma once

#include <functional>

#include "runtime/threads/context.hpp"

namespace dragnet::runtime {

// Starts the threads of -N, whose capabilities exist already.
void start_workers();

// Runs the body as this capability's root context. Rethrows what it throws.
void run_root(const std::function<void()>& body);

// Suspends this context until the shared closure is no longer a blackhole. Returns false if nothing
// is left that could bring that about.
bool wait_for(Closure* blackhole, StopReason reason);
// After a shared blackhole has been updated.
void wake_waiters(Closure* closure);
// After a spark has been added.
void wake_idle_capability();

}  // namespace dragnet::runtime
