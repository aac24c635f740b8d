#include "runtime/threads/world.hpp"

#include "runtime/eval/stack_chunks.hpp"
#include "runtime/heap/accounts.hpp"
#include "runtime/profile/trace.hpp"

namespace dragnet::runtime {
namespace {

// Far above -N's limit, and below the eventlog's.
constexpr std::size_t kMostThreads = 4096;

void spoil(Hot& state) {
  EraWord no_era{};
  __atomic_store_n(&state.stack_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
  __atomic_store(&state.touched, &no_era, __ATOMIC_SEQ_CST);
}

void spoil_running() {
  for (Capability& capability : world().capabilities) {
    if (capability.running) spoil(*capability.hot);
  }
}

void empty_cell_caches(Capability& capability) {
  for (CellCache* cache : capability.cell_caches) *cache = {};
  capability.cell_caches.clear();
}

void stand_still(Capability& capability) {
  capability.running = false;
  --world().running;
  if (world().stopping) world().changed.notify_all();
}

void wait_to_run(std::unique_lock<std::mutex>& lock, Role role) {
  world().changed.wait(
      lock, [&] { return !world().stopping && !(world().exiting && role == Role::worker); });
  ++world().running;
}

Capability& free_guest_capability(std::unique_lock<std::mutex>& lock) {
  for (;;) {
    for (Capability& capability : world().capabilities) {
      if (capability.role == Role::guest && !capability.has_thread()) return capability;
    }
    lock.unlock();
    add_capability(Role::guest);
    lock.lock();
  }
}

}  // namespace

void refuse_without_capability() {
  misuse(
      "a closure was used outside dragnet::run, on a thread that is not dragnet::attached, or "
      "inside a dragnet::Blocking scope");
}

Capability& add_capability(Role role) {
  const std::lock_guard lock(world().mutex);
  const std::size_t number = world().capabilities.size();
  if (number == kMostThreads) misuse("more than 4096 threads are attached at once");
  const LockedProfiler profiler;
  Capability& capability = world().capabilities.emplace_back(number, profiler->add_ledger());
  capability.role = role;
  capability.resting.entries = capability.entries.data();
  capability.resting.stack = profiler::builtin::main;
  announce_capability(profiler, capability);
  return capability;
}

void attach_thread(Capability* capability) {
  std::unique_lock lock(world().mutex);
  wait_to_run(lock, capability != nullptr ? capability->role : Role::guest);
  if (capability == nullptr) capability = &free_guest_capability(lock);
  hot = capability->resting;
  hot.capability = capability;
  pthread_getcpuclockid(pthread_self(), &capability->clock);
  capability->hot = &hot;
  capability->running = true;
  lock.unlock();
  renew_hot_state();
}

void detach_thread() {
  Capability& capability = this_capability();
  settle_accounts();
  empty_cell_caches(capability);
  for (PushCache* cache : std::exchange(capability.push_caches, {})) *cache = {};
  const std::lock_guard lock(world().mutex);
  capability.resting = std::exchange(hot, Hot{});
  capability.hot = &capability.resting;
  stand_still(capability);
}

void leave_world() {
  Capability& capability = this_capability();
  settle_accounts();
  const std::lock_guard lock(world().mutex);
  spoil(hot);
  stand_still(capability);
}

void enter_world() {
  Capability& capability = this_capability();
  std::unique_lock lock(world().mutex);
  wait_to_run(lock, capability.role);
  capability.running = true;
  lock.unlock();
  renew_hot_state();
}

bool interrupt_capabilities(unsigned request) {
  const std::lock_guard lock(world().mutex);
  requests |= request;
  spoil_running();
  return world().running != 0;
}

void renew_hot_state() {
  Capability& capability = this_capability();
  if (hot.tally.born_now != capability.ledger.tally().born_now || capability.cells.empty()) {
    empty_cell_caches(capability);
  }
  hot.tally = capability.ledger.tally();
  __atomic_store(&hot.touched, &hot.tally.used_now, __ATOMIC_RELAXED);
  __atomic_store_n(&hot.stack_limit, current_stack_limit(), __ATOMIC_SEQ_CST);
  // Those stores may have wiped out an interrupt.
  if (requests != 0) spoil(hot);
}

WorldStop::WorldStop(Time patience) {
  Capability* const own =
      hot.capability != nullptr && hot.capability->running ? hot.capability : nullptr;
  if (own != nullptr) settle_accounts();
  std::unique_lock lock(world().mutex);
  if (own != nullptr) stand_still(*own);
  world().changed.wait(lock, [] { return !world().stopping; });
  world().stopping = true;
  requests |= request::stop;
  spoil_running();
  complete_ = world().changed.wait_for(lock, patience, [] { return world().running == 0; });
  if (own != nullptr) {
    own->running = true;
    ++world().running;
  }
}

WorldStop::~WorldStop() {
  {
    const std::lock_guard lock(world().mutex);
    world().stopping = false;
    requests &= ~request::stop;
    world().changed.notify_all();
  }
  if (hot.capability != nullptr && hot.capability->running) renew_hot_state();
}

}  // namespace dragnet::runtime
