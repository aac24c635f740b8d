// Turns scheduler events into spans of activity and runs of conjunctions. Times are in seconds.
#pragma once

#include <cstdint>
#include <functional>

#include "hp2report/model/profile.hpp"

namespace dragnet::report {

struct ActivitySpan {
  std::uint16_t capability = 0;
  bool collecting = false;  // or running `thread`
  std::uint32_t thread = 0;
  double start = 0;
  double end = 0;
};

struct ConjunctionRun {
  std::uint64_t serial = 0;
  std::uint32_t name = 0;  // in `Schedule::names`
  bool outermost = true;   // not inside another run of the same conjunction
  double start = 0;
  double end = 0;
  double work = 0;  // of its conjuncts, and of the runs inside them
  double barrier_wait = 0;
  double future_wait = 0;
  std::uint64_t sparks = 0;
  std::uint64_t stolen = 0;
};

std::string conjunction_name(const Profile& profile, std::uint32_t id);

// Each is reported when it ends, or at the end of the log.
void sweep_schedule(const Profile& profile, const std::function<void(const ActivitySpan&)>& on_span,
                    const std::function<void(const ConjunctionRun&)>& on_run);

}  // namespace dragnet::report
