#pragma once

#include <vector>

#include "hp2report/model/event_spool.hpp"
#include "hp2report/model/schedule.hpp"
#include "hp2report/read/event_stream.hpp"

namespace dragnet::report {

// In the first half of 2011 Mercury used ids that GHC later took. This gives such an event the id
// and payload that it has today; one with no successor gets an id that nothing reads.
RawEvent modernised(RawEvent event, const EventStream& stream);

// Reads the events of threads, collections, sparks, conjunctions and futures.
class ScheduleEvents {
 public:
  explicit ScheduleEvents(Schedule& schedule) : schedule_(schedule) {}

  void take(const RawEvent& event);
  void finish();

 private:
  struct Capability {
    bool seen = false;
    SparkFates counted;  // from one event a spark
    SparkFates stated;   // by the runtime's counters
  };
  Capability& capability(std::uint16_t number);
  void take_on_capability(const RawEvent& event);

  Schedule& schedule_;
  std::vector<Capability> capabilities_;
};

}  // namespace dragnet::report
