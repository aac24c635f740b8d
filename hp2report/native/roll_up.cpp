#include "hp2report/native/roll_up.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "hp2report/analysis/heap.hpp"
#include "hp2report/model/grouping.hpp"
#include "hp2report/model/playback.hpp"

namespace dragnet::report::native {
namespace {

// Each cell's share of the byte-seconds of all that are shown.
std::vector<double> cell_shares(const Profile& profile) {
  struct Area {
    double sum = 0;
    double since = 0;
    std::int64_t bytes = 0;
  };
  std::vector<Area> areas(profile.cells.size());
  const std::vector<double> weights = census_weights(profile);
  Playback heap(profile);
  double now = 0;
  const auto move_to = [&](Area& area, std::int64_t bytes) {
    area = {area.sum + static_cast<double>(area.bytes) * (now - area.since), now, bytes};
  };
  for (std::size_t census = 0; census < weights.size(); now += weights[census++]) {
    heap.advance_to(census);
    for (const Index cell : heap.changed()) move_to(areas[cell], heap.live(cell));
  }
  std::vector<double> shares(areas.size());
  double total = 0;
  for (Index cell = 0; cell < areas.size(); ++cell) {
    move_to(areas[cell], 0);
    if (!profile.cells[cell].hidden) total += shares[cell] = std::max(0.0, areas[cell].sum);
  }
  for (double& share : shares) share /= std::max(total, 1e-9);
  return shares;
}

bool has_name(const CostCentre& centre) { return !centre.label.starts_with(centre.module + "+0x"); }

}  // namespace

// All small cells climb their stacks in step, one caller a round. A function claims those that
// have passed through it as soon as they add up to enough, and they climb no further.
RollUp roll_up(const Profile& profile, double least_share) {
  const std::vector<double> shares = cell_shares(profile);
  const Grouping sites = group(profile, View::site);
  std::vector<double> site_shares(sites.bands.size());
  for (Index cell = 0; cell < shares.size(); ++cell) {
    if (sites.band_of[cell] != kNone) site_shares[sites.band_of[cell]] += shares[cell];
  }

  RollUp result{{}, std::vector<Index>(shares.size(), kNone)};
  std::vector<std::pair<Index, Index>> climbers;  // a cell, and how far up its stack it is
  for (Index cell = 0; cell < shares.size(); ++cell) {
    if (sites.band_of[cell] == kNone || site_shares[sites.band_of[cell]] >= least_share) continue;
    climbers.emplace_back(cell, profile.cells[cell].stack);
  }

  std::vector<Index>& owner = result.centre_of_cell;
  std::vector<std::vector<Index>> passed(profile.cost_centres.size());
  std::vector<double> gathered(passed.size());  // an upper bound: others may have claimed some
  std::vector<bool> claims(passed.size());
  const auto try_to_claim = [&](Index centre) {
    std::vector<Index>& cells = passed[centre];
    std::ranges::sort(cells);  // a recursive function is passed many times
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    std::erase_if(cells, [&](Index cell) { return owner[cell] != kNone; });
    gathered[centre] = 0;
    for (const Index cell : cells) gathered[centre] += shares[cell];
    if (gathered[centre] < least_share) return;
    claims[centre] = true;
    for (const Index cell : cells) owner[cell] = centre;
  };
  while (!climbers.empty()) {
    std::set<Index> ready;
    for (auto& [cell, stack] : climbers) {
      const Index centre = profile.stacks[stack].cost_centre;
      if (stack == kMain) continue;
      stack = profile.stacks[stack].parent;
      if (claims[centre]) {
        owner[cell] = centre;
      } else if (has_name(profile.cost_centres[centre])) {
        passed[centre].push_back(cell);
        if ((gathered[centre] += shares[cell]) >= least_share) ready.insert(centre);
      }
    }
    for (const Index centre : ready) try_to_claim(centre);
    std::erase_if(climbers, [&](const auto& climber) {
      return climber.second == kMain || owner[climber.first] != kNone;
    });
  }

  std::map<Index, std::pair<double, std::set<Index>>> totals;
  for (Index cell = 0; cell < owner.size(); ++cell) {
    if (owner[cell] == kNone) continue;
    totals[owner[cell]].first += shares[cell];
    totals[owner[cell]].second.insert(sites.band_of[cell]);
  }
  for (const auto& [centre, total] : totals) {
    result.callers.push_back({centre, total.first, total.second.size()});
  }
  std::ranges::sort(result.callers, std::greater(), &Caller::share);
  return result;
}

void apply(const RollUp& roll_up, Profile& profile) {
  std::map<Index, Index> site_of_centre;
  for (const Caller& caller : roll_up.callers) {
    const CostCentre& centre = profile.cost_centres[caller.cost_centre];
    site_of_centre[caller.cost_centre] = static_cast<Index>(profile.sites.size());
    profile.sites.push_back({.address = profile.sites.size() + 1,
                             .named = true,
                             .label = centre.label + " and callees",
                             .module = centre.module,
                             .location = centre.location,
                             .type = "various",
                             .description = "various",
                             .closure_type = "BLOCK"});
  }
  for (Index cell = 0; cell < profile.cells.size(); ++cell) {
    const Index centre = roll_up.centre_of_cell[cell];
    if (centre != kNone) profile.cells[cell].site = site_of_centre.at(centre);
  }
}

}  // namespace dragnet::report::native
