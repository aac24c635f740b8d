// The .prof file: GHC's time and allocation report, as text or JSON, and its list of retainer sets.
#pragma once

#include <string>
#include <vector>

#include "profiler/catalogue.hpp"
#include "profiler/flags.hpp"

namespace dragnet::profiler {

// Of one cost-centre stack, without its descendants.
struct Costs {
  std::uint64_t entries = 0;
  std::uint64_t ticks = 0;
  std::uint64_t bytes = 0;
};

// `costs` has one for each stack.
std::string time_report(const Flags& flags, const StackTree& stacks, std::vector<Costs> costs);

std::string retainer_report(const Settings& settings, const Catalogue& catalogue);

// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

}  // namespace dragnet::profiler
