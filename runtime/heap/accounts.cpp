#include "runtime/heap/accounts.hpp"

#include <fmt/format.h>

#include "runtime/heap/pass.hpp"
#include "runtime/heap/slabs.hpp"
#include "runtime/profile/census.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

using namespace std::chrono_literals;

// The high-water mark and -M are right to within this much for each capability.
constexpr std::int64_t kFuel = 32 << 10;
// Below this, dead cycles and free slots are not worth a pass.
constexpr std::int64_t kSmallHeap = 4 << 20;

constinit std::atomic<std::int64_t> next_collection = kSmallHeap;  // live bytes
constinit std::atomic<std::int64_t> slack_after_sweep = 0;

void raise_to(std::atomic<std::int64_t>& mark, std::int64_t value) {
  std::int64_t old = mark.load(std::memory_order_relaxed);
  while (old < value && !mark.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
}

std::int64_t slack() { return slabs().size() - accounts.live; }

void collect_cycles(Time patience) {
  Leftovers leftovers;
  const WorldStop stop(patience);
  if (stop.complete()) {
    pass_over_heap(false, leftovers);
  } else {
    next_collection = accounts.live + accounts.live / 8 + kSmallHeap;
  }
}

void enforce_heap_limit(std::int64_t coming) {
  const std::int64_t limit = flags().heap_limit;
  if (limit == 0 || accounts.live + coming <= limit) return;
  collect_cycles(1s);
  settle_accounts();
  if (accounts.live + coming <= limit) return;
  end_program(251, fmt::format("Heap exhausted;\n"
                               "Current maximum heap size is {} bytes ({} MB).\n"
                               "Use `+RTS -M<size>' to increase it.",
                               limit, limit >> 20));
}

}  // namespace

void settle_accounts() {
  Capability& capability = this_capability();
  const std::int64_t allocated =
      std::exchange(capability.fuel_granted, 0) - std::exchange(hot.fuel, 0);
  const std::int64_t growth = allocated - std::exchange(hot.freed, 0);
  capability.allocated += allocated;
  accounts.allocated.fetch_add(allocated, std::memory_order_relaxed);
  const std::int64_t live = accounts.live.fetch_add(growth, std::memory_order_relaxed) + growth;
  raise_to(accounts.high_water, live);
  raise_to(accounts.peak, live);
}

void poll(std::int64_t coming) noexcept {
  Capability& capability = this_capability();
  if (!capability.running) refuse_without_capability();
  const int program_errno = errno;
  settle_accounts();
  if ((requests & request::stop) != 0) {
    leave_world();
    enter_world();
  }
  if (cycles_possible && accounts.live > next_collection) collect_cycles(20ms);
  enforce_heap_limit(coming);
  take_census_if_due();

  // A large array may be gone again before the next poll.
  if (coming > kFuel) {
    raise_to(accounts.high_water, accounts.live + coming);
    raise_to(accounts.peak, accounts.live + coming);
  }
  const std::int64_t fuel = std::min(kFuel, bytes_until_census());
  capability.fuel_granted += fuel;
  hot.fuel += fuel;
  if (peek_once(hot.touched) == EraWord{} || peek_once(hot.stack_limit) == UINTPTR_MAX) {
    renew_hot_state();
  }
  errno = program_errno;
}

// Profiling headers look like slack too, but they are never more than a third of the heap.
void sweep_if_worthwhile() {
  const auto worthwhile = [] {
    return slack() - slack_after_sweep > std::max(kSmallHeap, slabs().size() * 2 / 5);
  };
  if (!worthwhile()) return;
  const WorldStop stop(20ms);
  if (!stop.complete()) {
    slack_after_sweep += slabs().size() / 8;
  } else if (worthwhile()) {
    sweep_heap();
  }
}

void note_collection() { next_collection = std::max(kSmallHeap, 2 * accounts.live); }

void note_sweep() { slack_after_sweep = slack(); }

}  // namespace dragnet::runtime
