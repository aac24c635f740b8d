// The timer thread: it asks for censuses, takes the ticks of the time profile, flushes the log, and
// completes the profile when the program is told to end.
#pragma once

#include <vector>

#include "runtime/process.hpp"

namespace dragnet::runtime {

inline constinit std::atomic<bool> ticking = false;

// Does nothing the second time.
void start_timer();
// After a change to what it should be doing.
void wake_timer();

// By cost-centre stack.
const std::vector<std::uint64_t>& ticks_so_far(const LockedProfiler& profiler);

// Ends the program by SIGINT or SIGTERM if one has come.
void die_if_signalled();

}  // namespace dragnet::runtime
