#include "hp2report/page/write/describe.hpp"

namespace dragnet::report::page {

Json describe_stacks(const Profile& profile, Draft& draft) {
  Archive& archive = draft.archive;
  const std::vector<CostCentre>& centres = profile.cost_centres;
  return {{"parent", archive.indices(profile.stacks, &Stack::parent)},
          {"centre", archive.indices(profile.stacks, &Stack::cost_centre)},
          {"centres",
           {{"names", archive.texts(centres, frame_name)},
            {"modules", archive.texts(centres, &CostCentre::module)},
            {"locations", archive.texts(centres, &CostCentre::location)}}}};
}

Json describe_time(const Profile& profile, const HotSpots& spots, Draft& draft) {
  Archive& archive = draft.archive;
  const std::vector<HotSpot>& rows = spots.by_time;
  std::vector<std::string_view> locations;
  locations.reserve(rows.size());
  for (const HotSpot& spot : rows)
    locations.push_back(profile.cost_centres[spot.cost_centre].location);
  draft.excerpts.add(locations);

  const auto of_stacks = [&](double Costs::*cost) { return archive.reals(spots.by_stack, cost); };
  const auto of_spots = [&](Costs HotSpot::*costs, double Costs::*cost) {
    return archive.reals(rows, [=](const HotSpot& spot) { return spot.*costs.*cost; });
  };
  const TimeTotals totals = profile.time.value_or(TimeTotals{});
  return {
      {"ticks", totals.ticks},
      {"seconds", totals.seconds},
      {"allocated", totals.allocated},
      {"stacks",
       {{"ticks", of_stacks(&Costs::ticks)}, {"allocated", of_stacks(&Costs::allocated)}}},
      {"hotSpots",
       {{"totalTicks", spots.total.ticks},
        {"totalAllocated", spots.total.allocated},
        {"centre", archive.indices(rows, &HotSpot::cost_centre)},
        {"entries", archive.integers(rows, [](const HotSpot& spot) { return spot.own.entries; })},
        {"ticks", of_spots(&HotSpot::own, &Costs::ticks)},
        {"allocated", of_spots(&HotSpot::own, &Costs::allocated)},
        {"inheritedTicks", of_spots(&HotSpot::inherited, &Costs::ticks)},
        {"inheritedAllocated", of_spots(&HotSpot::inherited, &Costs::allocated)}}}};
}

}  // namespace dragnet::report::page
