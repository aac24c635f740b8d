// A capability is the right to run on the closure heap, with everything that needs no lock there.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <condition_variable>
#include <deque>
#include <vector>

#include "runtime/process.hpp"
#include "runtime/profile/memo.hpp"
#include "runtime/threads/fiber.hpp"
#include "runtime/threads/spark_pool.hpp"

namespace dragnet::runtime {

struct Context;

enum class Role : std::uint8_t {
  main,
  worker,  // one of -N
  guest,   // a thread of the host program, for as long as it is attached
};

struct Capability {
  Capability(std::uint16_t index, profiler::Ledger& own_ledger)
      : number(index), ledger(own_ledger), events(index) {}

  const std::uint16_t number;

  // Under the world's mutex.
  Role role = Role::guest;
  Hot* hot = &resting;  // its thread's, while it has one
  clockid_t clock{};    // of that thread's processor time
  Time ticked{};        // how much of that the time profile has counted
  bool running = false;
  bool asleep = false;
  std::deque<Context*> ready;
  std::atomic<bool> has_ready = false;
  std::condition_variable wake;

  SparkPool sparks;

  // For its own thread, or for whoever has stopped the world.
  Hot resting;
  profiler::Ledger& ledger;
  profiler::ReservedArray<Entries> entries{kProfiling ? profiler::kMaxIds : 1};
  profiler::EventBuffer events;
  std::int64_t fuel_granted = 0;
  std::int64_t allocated = 0;
  std::vector<Closure*> worklist;
  std::vector<CellCache*> cell_caches;  // that are in use; see Note [Site caches]
  std::vector<PushCache*> push_caches;
  Memo cells;
  Memo pushes;
  Memo merges;
  SparkCounters spark_counters;
  std::uint32_t sparks_named = 0;

  Fiber scheduler;
  Context* current = nullptr;
  std::size_t contexts = 0;  // that it has started and not finished

  [[nodiscard]] bool has_thread() const { return hot != &resting; }
};

[[noreturn]] void refuse_without_capability();

inline Capability& this_capability() {
  if (hot.capability == nullptr) [[unlikely]] {
    refuse_without_capability();
  }
  return *hot.capability;
}

}  // namespace dragnet::runtime
