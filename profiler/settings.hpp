// What a run asks of the profiler.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "profiler/format/events.hpp"
#include "profiler/ids.hpp"

namespace dragnet::profiler {

// Each is a comma list; an empty one lets everything through. They are in the order of event 160.
struct Filters {
  std::string module;
  std::string description;
  std::string type;
  std::string cost_centre;
  std::string stack;
  std::string retainer;
  std::string biography;
  std::uint32_t user_era = 0;
};

struct Settings {
  std::string program = "dragnet";     // opens each message
  std::vector<std::string> arguments;  // the whole command line
  std::string job;                     // the title of a .hp file

  format::HeapKind heap = format::HeapKind::embedded;
  std::uint32_t contents = format::holds::biography | format::holds::stacks;
  format::Breakdown breakdown = format::Breakdown::site;
  Filters filters;
  Time interval = std::chrono::milliseconds(100);
  Time tick{};  // of the time profile, if there is one

  std::size_t label_length = 25;
  std::size_t largest_retainer_set = 8;
  // Each ledger reserves 64 bytes of address space for each.
  std::size_t max_cells = kMaxIds;

  // Timed censuses come closer together at first, so that a short run is seen to its end.
  [[nodiscard]] Time pause_at(Time elapsed) const {
    return std::clamp(elapsed / 4, interval / 8, interval);
  }

  // During the first interval there is also a census whenever the heap has grown by this much, so
  // that a run shorter than the interval still shows what it built.
  static std::int64_t early_growth(std::int64_t live) { return 4096 + live / 2; }
};

}  // namespace dragnet::profiler
