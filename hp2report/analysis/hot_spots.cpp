#include "hp2report/analysis/hot_spots.hpp"

#include <algorithm>
#include <cmath>

namespace dragnet::report {
namespace {

void add_costs(Costs& to, const Costs& costs) {
  to.entries += costs.entries;
  to.ticks += costs.ticks;
  to.allocated += costs.allocated;
}

std::vector<Costs> costs_in_range(const Profile& profile, const Selection& selection) {
  std::vector<Costs> costs(profile.stacks.size());
  if (profile.ticks.empty() || (selection.from == 0 && std::isinf(selection.to))) {
    std::ranges::transform(profile.stacks, costs.begin(), &Stack::costs);
    return costs;
  }
  TickSpool::Cursor(profile.ticks).advance_to(~std::uint64_t{0}, [&](const Tick& tick) {
    if (selection.covers(static_cast<double>(tick.nanoseconds) / 1e9)) ++costs[tick.stack].ticks;
  });
  return costs;
}

// Whether each stack is the outermost one with its cost centre, so that recursion counts once.
std::vector<bool> outermost_stacks(const Profile& profile) {
  std::vector<std::vector<Index>> children(profile.stacks.size());
  for (Index stack = 1; stack < children.size(); ++stack)
    children[profile.stacks[stack].parent].push_back(stack);
  std::vector<bool> outermost(children.size());
  std::vector<Index> open(profile.cost_centres.size());
  std::vector<std::pair<Index, bool>> work = {{kMain, true}};
  while (!work.empty()) {
    const auto [stack, entering] = work.back();
    work.pop_back();
    Index& depth = open[profile.stacks[stack].cost_centre];
    if (!entering) {
      --depth;
      continue;
    }
    outermost[stack] = depth++ == 0;
    work.emplace_back(stack, false);
    for (const Index child : children[stack]) work.emplace_back(child, true);
  }
  return outermost;
}

}  // namespace

HotSpots find_hot_spots(const Profile& profile, const Selection& selection) {
  HotSpots found;
  found.by_stack = costs_in_range(profile, selection);
  std::vector<HotSpot> spots(profile.cost_centres.size());
  std::vector<Costs> inherited = found.by_stack;
  const std::vector<bool> outermost = outermost_stacks(profile);
  for (auto stack = static_cast<Index>(profile.stacks.size()); stack-- > 0;) {
    HotSpot& spot = spots[profile.stacks[stack].cost_centre];
    add_costs(spot.own, found.by_stack[stack]);
    if (outermost[stack]) add_costs(spot.inherited, inherited[stack]);
    if (stack != kMain) add_costs(inherited[profile.stacks[stack].parent], inherited[stack]);
  }
  found.total = inherited[kMain];
  if (profile.format != FileFormat::eventlog) {
    found.total.ticks = static_cast<double>(profile.time->ticks);
    found.total.allocated = static_cast<double>(profile.time->allocated);
  }
  for (const auto& [centre, stated] : profile.time->stated) {
    HotSpot& spot = spots[centre];
    spot.own = {spot.own.entries, stated.ticks, stated.allocated};
    spot.inherited.ticks = std::max(spot.inherited.ticks, stated.ticks);
    spot.inherited.allocated = std::max(spot.inherited.allocated, stated.allocated);
  }
  for (Index index = 0; index < spots.size(); ++index) {
    HotSpot& spot = spots[index];
    const CostCentre& centre = profile.cost_centres[spot.cost_centre = index];
    const bool costs = spot.own.ticks > 0 || spot.own.allocated > 0 || spot.own.entries > 0;
    if (costs && passes(selection.grouping, {centre.label, centre.module, centre.location}))
      found.by_time.push_back(spot);
  }
  found.by_allocation = found.by_time;
  std::ranges::stable_sort(found.by_time, std::greater(), [](const HotSpot& spot) {
    return std::pair(spot.own.ticks, spot.own.allocated);
  });
  std::ranges::stable_sort(found.by_allocation, std::greater(), [](const HotSpot& spot) {
    return std::pair(spot.own.allocated, spot.own.ticks);
  });
  return found;
}

}  // namespace dragnet::report
