#include "runtime/threads/context.hpp"

#include <cxxabi.h>

#include "runtime/profile/builtin_sites.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

struct ContextTable {
  std::mutex mutex;
  absl::flat_hash_map<std::uint32_t, Context*> by_id;
  std::uint32_t last_id = 0;
};

std::uint32_t list_context(Context* context) {
  auto& table = forever<ContextTable>();
  const std::lock_guard lock(table.mutex);
  table.by_id[++table.last_id] = context;
  return table.last_id;
}

}  // namespace

Context::Context(StackKind kind, std::function<void()> work)
    : id(list_context(this)),
      is_root(kind == StackKind::root),
      first_chunk(kind, 0, begin, this),
      work_(std::move(work)) {
  ++capability.contexts;
  trace(profiler::trace::scheduler, Event::create_thread, id);
  if (!is_root) trace(profiler::trace::scheduler, Event::create_spark_thread, id);
}

Context::~Context() {
  --capability.contexts;
  auto& table = forever<ContextTable>();
  const std::lock_guard lock(table.mutex);
  table.by_id.erase(id);
}

Context* Context::find(std::uint32_t id) {
  auto& table = forever<ContextTable>();
  const std::lock_guard lock(table.mutex);
  const auto found = table.by_id.find(id);
  return found == table.by_id.end() || found->second->finished ? nullptr : found->second;
}

Fiber& Context::begin(void* self) {
  auto& context = *static_cast<Context*>(self);
  {
    const LinkedFrame stop(builtin_site<kStopFrame>().id);
    context.work_();
  }
  context.finished = true;
  context.stopped_ = StopReason::finished;
  return context.capability.scheduler;
}

void Context::resume() {
  trace(profiler::trace::scheduler, Event::run_thread, id);
  capability.current = this;
  swap_thread_state();
  capability.scheduler.switch_to(chunk->fiber);
  capability.current = nullptr;
  swap_thread_state();
  trace(profiler::trace::scheduler, Event::stop_thread, id, stopped_, std::uint32_t{0});
}

void Context::suspend(StopReason reason) {
  stopped_ = reason;
  chunk->fiber.switch_to(capability.scheduler);
}

void Context::swap_thread_state() {
  std::swap(frame_, hot.frame);
  std::swap(stack_, hot.stack);
  std::swap(exceptions_, *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals()));
  renew_hot_state();
}

const Frame* Context::top_frame() const {
  return capability.current == this ? capability.hot->frame : frame_;
}

Context& this_context() {
  Context* const context = this_capability().current;
  if (context == nullptr) refuse_without_capability();
  return *context;
}

}  // namespace dragnet::runtime
