#include "runtime/threads/scheduler.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "dragnet/parallel.hpp"
#include "runtime/heap/accounts.hpp"
#include "runtime/heap/closures.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/own_thread.hpp"
#include "runtime/threads/sparks.hpp"
#include "runtime/threads/waiters.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

constexpr Time kSecondLook = std::chrono::seconds(1);

// Under the world's mutex.
Waiters& waiters() { return forever<Waiters>(); }

// These let the common case skip the mutex. Each is raised before its condition is checked again.
constinit std::atomic<std::size_t> waiting_contexts = 0;
constinit std::atomic<unsigned> sleeping_capabilities = 0;

void rouse(Capability& capability) {
  if (!std::exchange(capability.asleep, false)) return;
  --sleeping_capabilities;
  capability.wake.notify_one();
}

void make_ready(Context* context) {
  context->capability.ready.push_back(context);
  context->capability.has_ready = true;
  rouse(context->capability);
}

// One exception is enough: it fails the victim's thunks, which wakes whatever waits for those.
void wake_deadlocked(Context* victim) {
  --waiting_contexts;
  victim->deadlocked = true;
  make_ready(victim);
}

bool break_rings() {
  const std::vector<Context*> victims = waiters().take_from_rings();
  std::ranges::for_each(victims, wake_deadlocked);
  return !victims.empty();
}

Context* next_ready(Capability& capability) {
  if (!capability.has_ready) return nullptr;
  const std::lock_guard lock(world().mutex);
  // Contexts that yield to each other may never let the capability sleep.
  if (waiters().ring_search_is_due()) break_rings();
  Context* const context = capability.ready.front();
  capability.ready.pop_front();
  capability.has_ready = !capability.ready.empty();
  return context;
}

Context* context_for_sparks(const Spark& first) {
  return new Context(StackKind::light, [first] {
    Capability& capability = this_capability();
    for (std::optional<Spark> spark = first; spark;) {
      run_spark(*spark);
      spark = capability.has_ready ? std::nullopt : find_spark();
    }
  });
}

// One of them might yet attach and fulfil a promise.
bool has_foreign_threads() {
  struct stat tasks {};
  if (stat("/proc/self/task", &tasks) != 0) return true;
  const auto attached =
      std::ranges::count_if(world().capabilities, [](const Capability& capability) {
        return capability.has_thread() && capability.role != Role::worker;
      });
  return static_cast<std::int64_t>(tasks.st_nlink) - 2 > attached + own_threads;
}

// Rings go first, because a context in one may hold the promise that another waits for.
void break_deadlock() {
  const auto is_awake = [](const Capability& other) { return other.has_thread() && !other.asleep; };
  if (waiting_contexts == 0 || std::ranges::any_of(world().capabilities, is_awake)) return;
  if (break_rings() || has_foreign_threads()) return;
  if (Context* const victim = waiters().take_oldest_on_future()) wake_deadlocked(victim);
}

void sleep_until_needed(Capability& capability) {
  const auto has_work = [&] { return capability.has_ready || sparks_in_reach(); };
  // Sleeping and being woken take about this long, and the waker pays for part of it.
  const Time give_up = now() + std::chrono::microseconds(flags().capabilities > 1 ? 30 : 0);
  while (now() < give_up) {
    if (const std::lock_guard lock(world().mutex); has_work() || requests != 0) return;
    std::this_thread::yield();
  }

  trace_spark_counters(capability);
  trace(profiler::trace::scheduler, Event::engine_sleeping);
  leave_world();
  {
    std::unique_lock lock(world().mutex);
    capability.asleep = true;
    ++sleeping_capabilities;
    if (has_work()) rouse(capability);
    // A foreign thread can end without a word, and a ring can form beside a capability that never
    // rests, so a sleeper looks again now and then.
    const auto is_roused = [&] { return !capability.asleep; };
    for (break_deadlock(); !capability.wake.wait_for(lock, kSecondLook, is_roused);) {
      if (!break_rings()) break_deadlock();
    }
  }
  enter_world();
}

template <class Done>
void schedule(Done done) {
  Capability& capability = this_capability();
  while (!done()) {
    if (requests != 0) poll();
    Context* context = next_ready(capability);
    if (context == nullptr) {
      if (const std::optional<Spark> spark = find_spark()) context = context_for_sparks(*spark);
    }
    if (context == nullptr) {
      if (!done()) sleep_until_needed(capability);
      continue;
    }
    context->resume();
    if (context->finished) delete context;
  }
}

}  // namespace

void start_workers() {
  for (unsigned number = 1; number < flags().capabilities; ++number) {
    start_own_thread("dragnet-worker", [capability = &world().capabilities[number]] {
      attach_thread(capability);
      schedule([] { return false; });
    });
  }
}

void run_root(const std::function<void()>& body) {
  Capability& capability = this_capability();
  bool finished = false;
  std::exception_ptr thrown;
  auto* const root = new Context(StackKind::root, [&] {
    try {
      body();
    } catch (...) {
      thrown = std::current_exception();
    }
    finished = true;
  });
  {
    const std::lock_guard lock(world().mutex);
    make_ready(root);
  }
  // The end of main is the end of the program. A guest's contexts would have nowhere else to run.
  schedule([&] {
    return finished && (capability.role == Role::main ||
                        (capability.contexts == 0 && capability.sparks.size() == 0));
  });
  if (thrown) std::rethrow_exception(thrown);
}

bool wait_for(Closure* blackhole, StopReason reason) {
  Context& context = this_context();
  {
    const std::lock_guard lock(world().mutex);
    ++waiting_contexts;
    if (info_entries[__atomic_load_n(&blackhole->info, __ATOMIC_SEQ_CST)].kind != Kind::blackhole) {
      --waiting_contexts;
      return true;
    }
    waiters().add_current(blackhole);
  }
  context.suspend(reason);
  return !std::exchange(context.deadlocked, false);
}

void wake_waiters(Closure* closure) {
  if (waiting_contexts == 0) return;
  const std::lock_guard lock(world().mutex);
  for (Context* context : waiters().take_all(closure)) {
    --waiting_contexts;
    trace(profiler::trace::scheduler, Event::thread_wakeup, context->id,
          context->capability.number);
    make_ready(context);
  }
}

void wake_idle_capability() {
  if (sleeping_capabilities == 0 || flags().capabilities == 1) return;
  const std::lock_guard lock(world().mutex);
  for (Capability& capability : world().capabilities) {
    if (capability.asleep && capability.role != Role::guest) return rouse(capability);
  }
}

}  // namespace dragnet::runtime

namespace dragnet {

using namespace runtime;  // NOLINT

void yield() {
  Context& context = this_context();
  const std::optional<Spark> spark = find_spark();
  Context* const started = spark ? context_for_sparks(*spark) : nullptr;
  {
    const std::lock_guard lock(world().mutex);
    if (started != nullptr) make_ready(started);
    make_ready(&context);
  }
  context.suspend(StopReason::yielded);
}

unsigned capabilities() { return process != nullptr ? flags().capabilities : 1; }

}  // namespace dragnet
