#include "runtime/threads/waiters.hpp"

#include <algorithm>

#include "runtime/heap/closures.hpp"

namespace dragnet::runtime {

void Waiters::add_current(const Closure* blackhole) {
  by_closure_[blackhole].push_back({&this_context(), hot.frame});
  may_have_ring_ |= !is_future(blackhole);
}

std::vector<Context*> Waiters::take_all(const Closure* closure) {
  std::vector<Context*> contexts;
  if (const auto waiting = by_closure_.extract(closure)) {
    for (const Waiter& waiter : waiting.mapped()) contexts.push_back(waiter.context);
  }
  return contexts;
}

auto Waiters::find_stalled_thunks() -> absl::flat_hash_map<const Closure*, Wait> {
  absl::flat_hash_map<const Closure*, Wait> stalled;
  switches_ = 0;
  last_search_cost_ = by_closure_.capacity();
  for (const auto& [awaited, waiters] : by_closure_) {
    if (is_future(awaited)) continue;
    for (const Waiter& waiter : waiters) {
      for (const Frame* frame = waiter.top; frame != nullptr; frame = frame->previous) {
        ++last_search_cost_;
        const Closure* const updatee = updatee_of(frame);
        if (by_closure_.contains(updatee)) stalled[updatee] = {waiter.context, awaited};
      }
    }
  }
  return stalled;
}

std::vector<Context*> Waiters::take_from_rings() {
  std::vector<Context*> taken;
  if (!std::exchange(may_have_ring_, false)) return taken;
  auto stalled = find_stalled_thunks();
  std::vector<const Closure*> starts;
  for (const auto& [thunk, wait] : stalled) starts.push_back(thunk);

  // Each wait is followed once, so a path ends at a ring only if that ring is the path's own.
  std::vector<std::pair<const Closure*, Wait>> path;
  for (const Closure* thunk : starts) {
    path.clear();
    while (const auto step = stalled.extract(thunk)) {
      path.emplace_back(thunk, step.mapped());
      thunk = step.mapped().awaited;
    }
    const auto ring = std::ranges::find(path, thunk, &decltype(path)::value_type::first);
    if (ring == path.end()) continue;
    // The youngest is where evaluation from left to right would have met the loop.
    const auto birth = [](const auto& step) { return step.second.context->id; };
    taken.push_back(take(std::ranges::max_element(ring, path.end(), {}, birth)->second));
  }
  return taken;
}

Context* Waiters::take_oldest_on_future() {
  std::optional<Wait> oldest;
  for (const auto& [awaited, waiters] : by_closure_) {
    if (!is_future(awaited)) continue;
    for (const Waiter& waiter : waiters) {
      if (!oldest || waiter.context->id < oldest->context->id) oldest = {waiter.context, awaited};
    }
  }
  return oldest ? take(*oldest) : nullptr;
}

Context* Waiters::take(Wait wait) {
  std::vector<Waiter>& waiters = by_closure_[wait.awaited];
  std::erase_if(waiters, [&](const Waiter& waiter) { return waiter.context == wait.context; });
  if (waiters.empty()) by_closure_.erase(wait.awaited);
  return wait.context;
}

}  // namespace dragnet::runtime
