// When a census is taken, and what the closure heap adds to it.
#pragma once

#include "runtime/heap/pass.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {

// Whether the timer or the byte clock asks for censuses.
inline constinit std::atomic<bool> automatic_censuses = false;
// The interval is counted from the end of a census, so that the program runs however long they
// take.
inline constinit std::atomic<bool> census_under_way = false;
inline constinit std::atomic<Time> next_timed_census = Time::max();

Time pause_between_censuses();
void set_automatic_censuses(bool on);

// From the poll, or from the timer when nothing is running.
void take_census_if_due();
std::int64_t bytes_until_census();

enum class Thoroughness : std::uint8_t {
  exact,       // dead cycles are freed first
  affordable,  // they are if that fits in 5% of the run's time
  counters,    // the world has not stopped, so the heap cannot be walked
};

// Stops the world for as long as it lives. It can first have spent sparks let go of their thunks.
class StillHeap {
 public:
  StillHeap(Time patience, bool prunes_sparks);

  [[nodiscard]] bool complete() const { return stop_->complete(); }
  void take_census(Thoroughness thoroughness);

 private:
  Leftovers leftovers_;
  std::optional<WorldStop> stop_;
};

}  // namespace dragnet::runtime
