// The calls of dragnet/profile.hpp.
#include "dragnet/profile.hpp"
#include "runtime/profile/cells.hpp"
#include "runtime/profile/census.hpp"
#include "runtime/profile/timer.hpp"
#include "runtime/profile/trace.hpp"

namespace dragnet {

using namespace runtime;  // NOLINT

namespace {

void require_runtime() {
  if (process == nullptr) misuse("the profiler was called before dragnet::run");
}

Biography requested_census(bool with_history) {
  require_runtime();
  StillHeap heap(WorldStop::kUnlimited, true);
  heap.take_census(Thoroughness::exact);
  const LockedProfiler profiler;
  if (with_history) profiler->flush_corrections();
  const format::Biography& bytes =
      with_history ? profiler->sampler().history() : profiler->sampler().latest();
  return {bytes.live(), bytes.lag, bytes.use, bytes.drag, bytes.void_, bytes.inherent};
}

void trace_text(Event event, std::string_view text) {
  if (tracing(profiler::trace::user)) LockedProfiler()->put_text(event, text);
}

// A census of its own ends each piece, so that its corrections can be written.
void end_log(StillHeap& heap) {
  if (LockedProfiler()->log() == nullptr) return;
  const bool has_heap_profile = flags().settings.breakdown != format::Breakdown::none;
  if (has_heap_profile) heap.take_census(Thoroughness::affordable);
  end_runtime_events(true);
  LockedProfiler()->stop_log();
}

template <class Open>
void restart_log(const std::string& name, Open open) {
  require_runtime();
  StillHeap heap(WorldStop::kUnlimited, false);
  end_log(heap);
  begin_log(open(), name);
  start_timer();
}

}  // namespace

Biography take_census() { return requested_census(false); }
Biography biography_so_far() { return requested_census(true); }

void start_heap_samples() {
  require_runtime();
  set_automatic_censuses(true);
}
void stop_heap_samples() {
  require_runtime();
  set_automatic_censuses(false);
}
void start_time_samples() { ticking = true; }
void stop_time_samples() { ticking = false; }

void set_user_era(std::uint32_t era) {
  require_runtime();
  const WorldStop stop(WorldStop::kUnlimited);
  change_user_era(era);
}
std::uint32_t user_era() { return current_user_era(); }

void trace_marker(std::string_view text) { trace_text(Event::user_marker, text); }
void trace_message(std::string_view text) { trace_text(Event::user_message, text); }

bool trace_class(char letter) {
  require_runtime();
  return (chosen_classes() & profiler::trace_class(letter)) != 0;
}
void set_trace_class(char letter, bool on) {
  require_runtime();
  choose_classes(profiler::trace_class(letter), on);
}

void start_eventlog(const std::string& path) {
  restart_log(path, [&] { return profiler::FileWriter::create(path); });
}
void start_eventlog(std::unique_ptr<LogWriter> writer) {
  restart_log("the eventlog", [&] { return std::move(writer); });
}
void stop_eventlog() {
  require_runtime();
  StillHeap heap(WorldStop::kUnlimited, false);
  end_log(heap);
}

}  // namespace dragnet
