// The eventlog's vocabulary: ids and declared sizes. Payloads are in docs/log-format.md.
#pragma once

#include <cstdint>
#include <string_view>

namespace dragnet::format {

inline constexpr std::uint16_t kVersion = 1;
inline constexpr std::uint16_t kVariableSize = 0xFFFF;
inline constexpr std::uint16_t kMaxPayload = 0xFFFF;
inline constexpr std::uint16_t kEndOfData = 0xFFFF;
inline constexpr std::uint16_t kNoCapability = 0xFFFF;

// X(name, id, payload size, description), for every event that Dragnet writes.
#define DRAGNET_EVENTS(X)                                                      \
  X(create_thread, 0, 4, "Create thread")                                      \
  X(run_thread, 1, 4, "Run thread")                                            \
  X(stop_thread, 2, 10, "Stop thread")                                         \
  X(thread_runnable, 3, 4, "Thread runnable")                                  \
  X(thread_wakeup, 8, 6, "Wakeup thread")                                      \
  X(gc_start, 9, 0, "Starting GC")                                             \
  X(gc_end, 10, 0, "Finished GC")                                              \
  X(create_spark_thread, 15, 4, "Create spark thread")                         \
  X(log_message, 16, kVariableSize, "Log message")                             \
  X(block_marker, 18, 14, "Block marker")                                      \
  X(user_message, 19, kVariableSize, "User message")                           \
  X(capset_create, 25, 6, "Create capability set")                             \
  X(capset_delete, 26, 4, "Delete capability set")                             \
  X(capset_assign_cap, 27, 6, "Add capability to capability set")              \
  X(capset_remove_cap, 28, 6, "Remove capability from capability set")         \
  X(rts_identifier, 29, kVariableSize, "RTS name and version")                 \
  X(program_args, 30, kVariableSize, "Program arguments")                      \
  X(process_id, 32, 8, "Process ID")                                           \
  X(parent_process_id, 33, 8, "Parent process ID")                             \
  X(spark_counters, 34, 56, "Spark counters")                                  \
  X(spark_create, 35, 0, "Spark create")                                       \
  X(spark_dud, 36, 0, "Spark dud")                                             \
  X(spark_overflow, 37, 0, "Spark overflow")                                   \
  X(spark_run, 38, 0, "Spark run")                                             \
  X(spark_steal, 39, 2, "Spark steal")                                         \
  X(spark_fizzle, 40, 0, "Spark fizzle")                                       \
  X(spark_gc, 41, 0, "Spark GC")                                               \
  X(intern_string, 42, kVariableSize, "Intern string")                         \
  X(wall_clock_time, 43, 16, "Wall clock time")                                \
  X(thread_label, 44, kVariableSize, "Thread label")                           \
  X(cap_create, 45, 2, "Create capability")                                    \
  X(cap_delete, 46, 2, "Delete capability")                                    \
  X(heap_allocated, 49, 12, "Total heap memory ever allocated")                \
  X(heap_size, 50, 12, "Current heap size")                                    \
  X(heap_live, 51, 12, "Current heap live data")                               \
  X(user_marker, 58, kVariableSize, "User marker")                             \
  X(hack_bug_t9003, 59, 0, "Marks the current numbering of thread statuses")   \
  X(start_par_conj, 100, 12, "Start a parallel conjunction")                   \
  X(end_par_conj, 101, 8, "End a parallel conjunction")                        \
  X(end_par_conjunct, 102, 8, "End a parallel conjunct")                       \
  X(conj_spark_create, 103, 12, "Create a spark for a conjunct")               \
  X(future_create, 104, 12, "Create a future")                                 \
  X(future_wait_no_suspend, 105, 8, "Wait on a future without suspending")     \
  X(future_wait_suspended, 106, 8, "Wait on a future by suspending")           \
  X(future_signal, 107, 8, "Signal a future")                                  \
  X(engine_sleeping, 111, 0, "Capability sleeps")                              \
  X(conj_spark_run, 114, 4, "Run a local spark")                               \
  X(conj_spark_steal, 115, 6, "Steal a spark")                                 \
  X(heap_prof_begin, 160, kVariableSize, "Start of heap profile")              \
  X(cost_centre, 161, kVariableSize, "Cost centre definition")                 \
  X(sample_begin, 162, 8, "Start of heap profile sample")                      \
  X(sample_cost_centre, 163, kVariableSize, "Heap profile cost-centre sample") \
  X(sample_string, 164, kVariableSize, "Heap profile string sample")           \
  X(sample_end, 165, 8, "End of heap profile sample")                          \
  X(bio_sample_begin, 166, 16, "Start of heap profile (biographical) sample")  \
  X(tick_sample, 167, kVariableSize, "Time profile cost-centre stack")         \
  X(time_prof_begin, 168, 8, "Start of a time profile")                        \
  X(ipe, 169, kVariableSize, "An IPE entry")                                   \
  X(dragnet_begin, 300, kVariableSize, "Dragnet format version")               \
  X(stack, 301, 12, "Dragnet cost-centre stack")                               \
  X(site, 302, kVariableSize, "Dragnet allocation site")                       \
  X(cell, 303, 21, "Dragnet cell")                                             \
  X(census_rows, 304, kVariableSize, "Dragnet census rows")                    \
  X(census_end, 305, 28, "Dragnet census end")                                 \
  X(correction_rows, 306, kVariableSize, "Dragnet corrections")                \
  X(corrections_end, 307, 0, "Dragnet corrections end")                        \
  X(retainer_set, 308, kVariableSize, "Dragnet retainer set")                  \
  X(retainer_rows, 309, kVariableSize, "Dragnet retainer rows")                \
  X(notice, 310, kVariableSize, "Dragnet notice")                              \
  X(era_prof_begin, 311, kVariableSize, "Start of heap profile by era")

enum class Event : std::uint16_t {
#define DRAGNET_EVENT_ID(name, id, size, description) name = (id),
  DRAGNET_EVENTS(DRAGNET_EVENT_ID)
#undef DRAGNET_EVENT_ID
};

struct EventType {
  Event id;
  std::uint16_t size;
  std::string_view description;
};

inline constexpr EventType kEventTypes[] = {
#define DRAGNET_EVENT_TYPE(name, id, size, description) {Event::name, size, description},
    DRAGNET_EVENTS(DRAGNET_EVENT_TYPE)
#undef DRAGNET_EVENT_TYPE
};

// The codes of `heap_prof_begin`.
enum class Breakdown : std::uint32_t {
  none = 0,
  stack = 1,
  module = 2,
  description = 3,
  type = 4,
  retainer = 5,
  biography = 6,
  closure_type = 7,
  site = 8,
  era = 9,
};

// What fed the ledger, in `dragnet_begin`.
enum class HeapKind : std::uint8_t { closures = 1, plain_closures = 2, native = 3, embedded = 4 };

// The bits of `dragnet_begin`: what the log can answer.
namespace holds {
inline constexpr std::uint32_t biography = 1U << 0;
inline constexpr std::uint32_t stacks = 1U << 1;
inline constexpr std::uint32_t retainers = 1U << 2;
inline constexpr std::uint32_t estimates = 1U << 3;   // bytes are sampled, and rows carry an error
inline constexpr std::uint32_t byte_clock = 1U << 4;  // censuses are spaced by allocation
}  // namespace holds

// The bits of `cell`. A `retainer_set` uses `filtered_out` too.
namespace cell_flag {
inline constexpr std::uint8_t inherent = 1U << 0;      // its use cannot be seen
inline constexpr std::uint8_t filtered_out = 1U << 1;  // it fails a filter of the run
}  // namespace cell_flag

}  // namespace dragnet::format
