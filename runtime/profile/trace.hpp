// Events about threads, sparks and the heap. Each capability buffers its own.
#pragma once

#include "runtime/threads/capability.hpp"

namespace dragnet::runtime {

// The classes that are on, or none while there is no log.
inline constinit std::atomic<profiler::TraceClasses> traced_classes = 0;

inline bool tracing(profiler::TraceClasses classes) {
  return (traced_classes.load(std::memory_order_relaxed) & classes) != 0;
}

// For the capability's own thread, or a stopped world.
void flush_events(const LockedProfiler& profiler, Capability& capability);

template <class... Fields>
void trace_on(Capability& capability, profiler::TraceClasses classes, Event event,
              const Fields&... fields) {
  if (!tracing(classes)) return;
  capability.events.put(event, now(), fields...);
  if (capability.events.size() > 1 << 18) flush_events(LockedProfiler(), capability);
}

template <class... Fields>
void trace(profiler::TraceClasses classes, Event event, const Fields&... fields) {
  trace_on(this_capability(), classes, event, fields...);
}

void trace_spark_counters(Capability& capability);
// The id of the interned string that names a conjunction or a future.
std::uint32_t logged_name(const Where& where);

void announce_capability(const LockedProfiler& profiler, const Capability& capability);

// The rest are for a stopped world.

// Starts a log with everything that its events will refer to.
void begin_log(std::unique_ptr<LogWriter> writer, const std::string& name);
// Writes the last of the runtime's events. A capability that has not stopped keeps its own.
void end_runtime_events(bool world_stopped);

profiler::TraceClasses chosen_classes();
void choose_classes(profiler::TraceClasses classes, bool on);

}  // namespace dragnet::runtime
