// How the host program's own threads come and go.
#include "dragnet/parallel.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet {

using namespace runtime;  // NOLINT

namespace {

template <class... Fields>
void trace_current_context(Event event, const Fields&... fields) {
  if (const Context* context = hot.capability->current) {
    trace(profiler::trace::scheduler, event, context->id, fields...);
  }
}

}  // namespace

void detail::run_attached(Callback body) {
  if (process == nullptr) refuse_without_capability();
  if (hot.capability != nullptr) {
    if (!hot.capability->running) refuse_without_capability();
    return body();
  }
  struct Attachment {
    Attachment() { attach_thread(nullptr); }
    ~Attachment() { detach_thread(); }
  } const attachment;
  run_root(body);
}

Blocking::Blocking() : outermost_(hot.capability != nullptr && hot.capability->running) {
  if (!outermost_) return;
  trace_current_context(Event::stop_thread, StopReason::foreign_call, std::uint32_t{0});
  leave_world();
}

Blocking::~Blocking() {
  if (!outermost_) return;
  const int call_errno = errno;
  enter_world();
  trace_current_context(Event::run_thread);
  errno = call_errno;
}

}  // namespace dragnet
