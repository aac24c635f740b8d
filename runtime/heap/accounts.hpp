// The heap's totals, and the poll, where whatever they call for is done.
#pragma once

#include "runtime/process.hpp"

namespace dragnet::runtime {

// In counted bytes, as of each capability's last poll.
struct Accounts {
  std::atomic<std::int64_t> live = 0;
  std::atomic<std::int64_t> allocated = 0;
  std::atomic<std::int64_t> high_water = 0;  // since the last census
  std::atomic<std::int64_t> peak = 0;
};
alignas(64) inline constinit Accounts accounts;

// Adds this capability's share, and leaves it without fuel.
void settle_accounts();

// A safe point: every closure is whole and every count is right. `coming` is the size of the
// allocation that led here.
void poll(std::int64_t coming = 0) noexcept;

// Call before the heap grows.
void sweep_if_worthwhile();

// For a stopped world, after a heap pass or a sweep.
void note_collection();
void note_sweep();

}  // namespace dragnet::runtime
