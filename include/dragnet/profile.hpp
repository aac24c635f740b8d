// Talking to the profiler from the program. Every call is safe in any build and under any flags.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "dragnet/ipe.hpp"
#include "dragnet/log_writer.hpp"
#include "dragnet/ref.hpp"

namespace dragnet {

// Bytes by state. In a plain build all of them are `inherent`.
struct Biography {
  std::int64_t live = 0;
  std::int64_t lag = 0;
  std::int64_t use = 0;
  std::int64_t drag = 0;
  std::int64_t void_ = 0;
  std::int64_t inherent = 0;
};

// Frees dead cycles, ends the era and returns the heap as it would be judged if the program ended
// now: what has not been used since the last census is drag or void, so nothing is lag yet.
Biography take_census();
// Takes a census, and returns the sum over all censuses so far as later uses have revised them.
Biography biography_so_far();

// Turn the automatic censuses and ticks on and off. Requested censuses are always taken.
void start_heap_samples();
void stop_heap_samples();
void start_time_samples();
void stop_time_samples();

// The label of -he for whatever is allocated from now on. Era 0, the first, is not shown.
void set_user_era(std::uint32_t era);
std::uint32_t user_era();

// Markers name the phases of a run in hp2report; messages are for anything else.
void trace_marker(std::string_view text);
void trace_message(std::string_view text);

// By the letters of -l. An unknown letter reads as false and cannot be set.
bool trace_class(char letter);
void set_trace_class(char letter, bool on);

// Each ends the log under way, if there is one. A new log stands alone.
void start_eventlog(const std::string& path);
void start_eventlog(std::unique_ptr<LogWriter> writer);
void stop_eventlog();

// Where a closure was made, without forcing it. Nothing for nil.
template <detail::Handle H>
std::optional<Provenance> where_from(const H& handle) {
  const detail::Word word = detail::Raw::word(handle);
  if (word == 0) return std::nullopt;
  return lookup_ipe(detail::peek(detail::closure_at(word)->info));
}

}  // namespace dragnet
