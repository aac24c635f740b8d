#include "runtime/profile/trace.hpp"

#include "runtime/profile/names.hpp"
#include "runtime/threads/context.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

using profiler::kClockCapset;
using profiler::kProcessCapset;

// Under the profiler's lock.
struct TraceState {
  profiler::TraceClasses chosen = flags().trace_classes;
  absl::flat_hash_map<const Where*, std::uint32_t> names;  // in the log under way
};

void apply_classes(const LockedProfiler& profiler) {
  const profiler::TraceClasses chosen = forever<TraceState>().chosen;
  traced_classes = profiler->log() != nullptr ? chosen : 0;
  profiler->log_provenance((chosen & profiler::trace::provenance) != 0);
}

}  // namespace

void flush_events(const LockedProfiler& profiler, Capability& capability) {
  if (profiler::Eventlog* log = profiler->log()) log->put_block(capability.events);
  capability.events.clear();
}

void trace_spark_counters(Capability& capability) {
  const SparkCounters& count = capability.spark_counters;
  if (flags().capabilities == 1 && count.created + count.dud + count.overflowed == 0) return;
  trace_on(capability, profiler::trace::spark_counters, Event::spark_counters, count.created,
           count.dud, count.overflowed, count.converted, count.dropped, count.fizzled,
           std::uint64_t{capability.sparks.size()});
}

std::uint32_t logged_name(const Where& where) {
  const LockedProfiler profiler;
  auto& names = forever<TraceState>().names;
  const auto [name, is_new] = names.try_emplace(&where, names.size() + 1);
  if (profiler::Eventlog* log = profiler->log(); log != nullptr && is_new) {
    const std::string text = profiler::log_text(label_of(where) + ": " + location_of(where));
    log->put(Event::intern_string, now(), text, name->second);
  }
  return name->second;
}

void announce_capability(const LockedProfiler& profiler, const Capability& capability) {
  profiler::Eventlog* const log = profiler->log();
  if (log == nullptr) return;
  log->put(Event::cap_create, now(), capability.number);
  log->put(Event::capset_assign_cap, now(), kProcessCapset, capability.number);
  log->put(Event::capset_assign_cap, now(), kClockCapset, capability.number);
}

void begin_log(std::unique_ptr<LogWriter> writer, const std::string& name) {
  {
    const LockedProfiler profiler;
    apply_classes(profiler);
    profiler->start_log(std::move(writer), name);
    apply_classes(profiler);
    forever<TraceState>().names.clear();
    for (const Capability& capability : world().capabilities)
      announce_capability(profiler, capability);
  }
  for (Capability& capability : world().capabilities) {
    if (capability.current == nullptr) continue;
    trace_on(capability, profiler::trace::scheduler, Event::create_thread, capability.current->id);
    trace_on(capability, profiler::trace::scheduler, Event::run_thread, capability.current->id);
  }
}

void end_runtime_events(bool world_stopped) {
  std::vector<Capability*> still;
  {
    const std::lock_guard lock(world().mutex);
    for (Capability& capability : world().capabilities) {
      if (world_stopped || !capability.running || &capability == hot.capability) {
        still.push_back(&capability);
      }
    }
  }
  for (Capability* capability : still) {
    trace_spark_counters(*capability);
    trace_on(*capability, profiler::trace::heap, Event::heap_allocated, kProcessCapset,
             capability->allocated);
    const LockedProfiler profiler;
    flush_events(profiler, *capability);
    if (profiler::Eventlog* log = profiler->log()) {
      log->put(Event::capset_remove_cap, now(), kProcessCapset, capability->number);
      log->put(Event::capset_remove_cap, now(), kClockCapset, capability->number);
      log->put(Event::cap_delete, now(), capability->number);
    }
  }
  traced_classes = 0;
}

profiler::TraceClasses chosen_classes() {
  const LockedProfiler profiler;
  return forever<TraceState>().chosen;
}

void choose_classes(profiler::TraceClasses classes, bool on) {
  const LockedProfiler profiler;
  profiler::TraceClasses& chosen = forever<TraceState>().chosen;
  chosen = on ? chosen | classes : chosen & ~classes;
  apply_classes(profiler);
}

}  // namespace dragnet::runtime
