// A time profile's costs, summed by cost centre.
#pragma once

#include <vector>

#include "hp2report/analysis/selection.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

struct HotSpot {
  Index cost_centre = kMain;
  Costs own;
  Costs inherited;  // with everything that it calls
};

struct HotSpots {
  Costs total;
  std::vector<Costs> by_stack;   // own costs, within the selection
  std::vector<HotSpot> by_time;  // every cost centre with a cost, hottest first
  std::vector<HotSpot> by_allocation;
};

HotSpots find_hot_spots(const Profile& profile, const Selection& selection);

}  // namespace dragnet::report
