// What the scheduler did, in one vocabulary for GHC, Mercury and Dragnet.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "hp2report/base/sorted_spool.hpp"

namespace dragnet::report {

enum class Step : std::uint8_t {
  run_thread,   // subject: the thread
  stop_thread,  // subject: the thread; detail: GHC's status
  gc_start,
  gc_end,
  conjunction_start,  // subject: the conjunction; detail: its name's id
  conjunction_end,    // subject: the conjunction
  conjunct_end,       // subject: the conjunction
  spark_create,       // subject: the conjunction; detail: the spark
  spark_run,          // detail: the spark
  spark_steal,        // detail: the spark
  future_create,      // subject: the future; detail: its name's id
  future_wait,        // subject: the future, which is not ready
  future_signal,      // subject: the future
};

struct ScheduleEvent {
  std::uint64_t nanoseconds = 0;
  std::uint64_t subject = 0;
  std::uint32_t detail = 0;
  std::uint16_t capability = 0;
  Step step = Step::run_thread;
};

struct SparkFates {
  std::uint64_t created = 0;
  std::uint64_t converted = 0;  // run, by their own capability or by a thief
  std::uint64_t stolen = 0;     // of those; known only from full spark events
  std::uint64_t dud = 0;        // already evaluated when sparked
  std::uint64_t overflowed = 0;
  std::uint64_t fizzled = 0;  // evaluated by someone else first
  std::uint64_t collected = 0;
  std::uint64_t remaining = 0;
};

inline constexpr std::pair<const char*, std::uint64_t SparkFates::*> kSparkFates[] = {
    {"created", &SparkFates::created},       {"converted", &SparkFates::converted},
    {"stolen", &SparkFates::stolen},         {"dud", &SparkFates::dud},
    {"overflowed", &SparkFates::overflowed}, {"fizzled", &SparkFates::fizzled},
    {"collected", &SparkFates::collected},   {"remaining", &SparkFates::remaining}};

using ScheduleSpool = SortedSpool<ScheduleEvent, &ScheduleEvent::nanoseconds>;

struct Schedule {
  ScheduleSpool events;
  std::map<std::uint16_t, SparkFates> capabilities;
  std::map<std::uint32_t, std::string> names;  // of conjunctions and futures
  std::map<std::uint32_t, std::string> thread_labels;
};

}  // namespace dragnet::report
