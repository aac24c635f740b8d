#include "runtime/profile/census.hpp"

#include "dragnet/function.hpp"
#include "runtime/heap/accounts.hpp"
#include "runtime/heap/slabs.hpp"
#include "runtime/profile/cells.hpp"
#include "runtime/profile/timer.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/sparks.hpp"

namespace dragnet::runtime {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t kNever = INT64_MAX;
constexpr Time kPatience = 20ms;

// Allocated bytes, under --census-bytes.
constinit std::atomic<std::int64_t> next_byte_census = kNever;
// Live bytes, during the first interval.
constinit std::atomic<std::int64_t> next_early_census = kNever;

bool wants_retainers() { return (flags().settings.contents & format::holds::retainers) != 0; }

bool pass_is_affordable() {
  const PassStatistics& so_far = pass_statistics;
  const double growth =
      static_cast<double>(slabs().size()) / static_cast<double>(so_far.last_heap_size);
  // Before any pass has been timed: about 4 ns for each byte.
  const auto expected = so_far.passes != 0 ? so_far.last * growth : Time(4) * (1.0 * accounts.live);
  return so_far.total + expected <= now() / 20;
}

// A plain closure has no cell, so the counters are filled in from a walk.
void count_plain_heap() {
  struct Counts {
    std::vector<std::int64_t> bytes;  // by info id
    std::vector<CellId> cells;
  };
  auto& counts = forever<Counts>();
  slabs().for_each_closure([&](Closure* closure) {
    const std::size_t index = closure->info - kFirstInfoId;
    if (index >= counts.bytes.size()) counts.bytes.resize(index + 1);
    counts.bytes[index] += bytes_of(closure, entry_of(closure));
  });

  const LockedProfiler profiler;
  CellCounters* const counters = world().capabilities.front().ledger.tally().cells;
  for (const CellId cell : counts.cells) counters[cell] = {};
  counts.cells.clear();
  for (InfoId index = 0; index < counts.bytes.size(); ++index) {
    if (counts.bytes[index] == 0) continue;
    counts.cells.push_back(intern_cell(profiler, kFirstInfoId + index, profiler::builtin::main));
    counters[counts.cells.back()].held[CellCounters::kUnused] =
        std::exchange(counts.bytes[index], 0);
  }
}

// Such a census comes less often.
bool census_walks_heap() { return wants_retainers() || !kProfiling; }

std::int64_t early_step(std::int64_t live) {
  return profiler::Settings::early_growth(census_walks_heap() ? 6 * live : live);
}

// Only one thread gets to answer a threshold.
bool claim(std::atomic<std::int64_t>& threshold, std::int64_t reached, std::int64_t next) {
  std::int64_t due = threshold.load(std::memory_order_relaxed);
  return reached >= due && threshold.compare_exchange_strong(due, next);
}

}  // namespace

Time pause_between_censuses() {
  return census_walks_heap() ? flags().settings.interval : flags().settings.pause_at(now());
}

void set_automatic_censuses(bool on) {
  on = on && flags().settings.breakdown != format::Breakdown::none;
  if (automatic_censuses.exchange(on) == on) return;
  const bool timed = on && flags().census_bytes == 0;
  next_byte_census = on && !timed ? accounts.allocated + flags().census_bytes : kNever;
  next_early_census = timed ? accounts.live + 1 : kNever;
  next_timed_census = timed ? now() + pause_between_censuses() : Time::max();
  wake_timer();
}

void take_census_if_due() {
  const std::int64_t allocated = accounts.allocated.load(std::memory_order_relaxed);
  const std::int64_t live = accounts.live.load(std::memory_order_relaxed);
  const bool timed = (requests & request::census) != 0 &&
                     (requests.fetch_and(~request::census) & request::census) != 0;
  const bool clocked = claim(next_byte_census, allocated, allocated + flags().census_bytes);
  const bool early = claim(next_early_census, live, live + early_step(live));
  if (!(timed || clocked || early) || !automatic_censuses) return;

  Time pause = pause_between_censuses();
  census_under_way = true;
  {
    StillHeap heap(kPatience, clocked);
    if (heap.complete()) {
      heap.take_census(clocked ? Thoroughness::exact : Thoroughness::affordable);
    } else {
      // A thread is not polling. The others must not lose more than a twentieth by waiting for it.
      pause = std::max(pause, 20 * kPatience);
      next_early_census = kNever;
    }
  }
  if (timed && now() >= flags().settings.interval) next_early_census = kNever;
  if (timed) next_timed_census = now() + pause;
  census_under_way = false;
}

std::int64_t bytes_until_census() {
  return std::max<std::int64_t>(
      0, next_byte_census.load(std::memory_order_relaxed) - accounts.allocated);
}

StillHeap::StillHeap(Time patience, bool prunes_sparks) {
  stop_.emplace(patience);
  if (!prunes_sparks || !stop_->complete()) return;
  {
    Leftovers spent;
    for (Capability& capability : world().capabilities) {
      for (Closure* thunk : prune_sparks(capability)) {
        spent.add([](Word word) { release(closure_at(word)); }, word_of(thunk));
      }
    }
    if (spent.empty()) return;
    stop_.reset();
  }
  stop_.emplace(patience);
}

void StillHeap::take_census(Thoroughness thoroughness) {
  const SavedStack program;
  if constexpr (kProfiling) set_stack(profiler::builtin::overhead);

  profiler::HeapFacts facts;
  if (thoroughness != Thoroughness::counters) {
    if (wants_retainers() ||
        (cycles_possible && (thoroughness == Thoroughness::exact || pass_is_affordable()))) {
      facts.retainers = pass_over_heap(wants_retainers(), leftovers_);
    }
    if (!kProfiling) count_plain_heap();
  } else if (census_walks_heap()) {
    return;
  }
  facts.high_water = accounts.high_water.exchange(accounts.live);

  {
    const LockedProfiler profiler;
    if (profiler::Eventlog* log = profiler->log();
        log != nullptr && tracing(profiler::trace::heap)) {
      const Time time = now();
      log->put(Event::heap_live, time, profiler::kProcessCapset, accounts.live.load());
      log->put(Event::heap_size, time, profiler::kProcessCapset, slabs().size());
    }
    profiler->census(facts);
    if (thoroughness == Thoroughness::counters) return;
    for (Capability& capability : world().capabilities) flush_events(profiler, capability);
  }
  for (Capability& capability : world().capabilities) {
    if (capability.spark_counters.created != 0) trace_spark_counters(capability);
  }
  if (flags().automatic_era_increment) change_user_era(current_user_era() + 1);
}

}  // namespace dragnet::runtime
