#include "hp2report/analysis/diff.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>

#include "hp2report/analysis/findings.hpp"
#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

struct Identity {
  std::string name;
  std::string location;
};

// Pairs equal names and locations. An edit moves the lines below it, and a checkout can lie
// anywhere, so namesakes that are left over are then paired within a file, in the order of their
// lines. Returns positions, with kNone on the side where one is absent.
std::vector<Compared<Index>> match(const std::vector<Identity>& before,
                                   const std::vector<Identity>& after) {
  using Key = std::string (*)(const Identity&);
  constexpr Key kKeys[] = {
      [](const Identity& it) { return it.name + '\n' + it.location; },
      [](const Identity& it) {
        return it.name + '\n' + short_location(source_line(it.location).file);
      },
  };
  std::vector<Index> partner(after.size(), kNone);
  std::vector<bool> taken(before.size());
  for (const Key key : kKeys) {
    absl::flat_hash_map<std::string, Compared<std::vector<Index>>> alike;
    for (Index at = 0; at < before.size(); ++at) {
      if (!taken[at]) alike[key(before[at])].before.push_back(at);
    }
    for (Index at = 0; at < after.size(); ++at) {
      if (partner[at] == kNone) alike[key(after[at])].after.push_back(at);
    }
    for (auto& [name, sides] : alike) {
      if (sides.before.size() != sides.after.size()) continue;
      std::ranges::stable_sort(sides.before, {},
                               [&](Index at) { return source_line(before[at].location).line; });
      std::ranges::stable_sort(sides.after, {},
                               [&](Index at) { return source_line(after[at].location).line; });
      for (std::size_t rank = 0; rank < sides.after.size(); ++rank) {
        partner[sides.after[rank]] = sides.before[rank];
        taken[sides.before[rank]] = true;
      }
    }
  }
  std::vector<Compared<Index>> pairs;
  for (Index at = 0; at < after.size(); ++at) pairs.push_back({partner[at], at});
  for (Index at = 0; at < before.size(); ++at) {
    if (!taken[at]) pairs.push_back({at, kNone});
  }
  return pairs;
}

std::vector<Identity> identities(const HeapAnalysis& heap) {
  std::vector<Identity> list;
  for (const Index band : heap.present)
    list.push_back({heap.grouping.bands[band].name, heap.grouping.bands[band].location});
  return list;
}

std::vector<Identity> identities(const Profile& profile, const HotSpots& spots) {
  std::vector<Identity> list;
  for (const HotSpot& spot : spots.by_time) {
    const CostCentre& centre = profile.cost_centres[spot.cost_centre];
    list.push_back({frame_name(centre), centre.location.empty() ? centre.module : centre.location});
  }
  return list;
}

void compare_bands(Diff& diff) {
  const HeapAnalysis& before = *diff.before.heap;
  const HeapAnalysis& after = *diff.after.heap;
  const Compared<std::vector<Identity>> names{identities(before), identities(after)};
  const BandFigures absent;
  const std::vector<Compared<Index>> pairs = match(names.before, names.after);
  // So many standard errors that chance takes any band past them in under one diff of a hundred.
  const double errors = std::sqrt(2 * std::log(100.0 * static_cast<double>(pairs.size() + 1)));
  for (const Compared<Index> pair : pairs) {
    const Compared<Index> band{pair.before == kNone ? kNone : before.present[pair.before],
                               pair.after == kNone ? kNone : after.present[pair.after]};
    const BandFigures& was = band.before == kNone ? absent : before.figures[band.before];
    const BandFigures& now = band.after == kNone ? absent : after.figures[band.after];
    const Identity& it = pair.after == kNone ? names.before[pair.before] : names.after[pair.after];
    diff.bands.push_back({it.name,
                          it.location,
                          band,
                          {was.peak_bytes, now.peak_bytes},
                          {was.byte_seconds, now.byte_seconds},
                          {was.states.waste(), now.states.waste()},
                          {was.leaks, now.leaks},
                          errors * std::sqrt(was.peak_variance + now.peak_variance)});
  }
  std::ranges::stable_sort(diff.bands, std::greater(), [](const BandChange& band) {
    return std::abs(band.peak_bytes.change());
  });
}

double seconds_per_tick(const Profile& profile) {
  return profile.time->ticks > 0 ? profile.time->seconds / static_cast<double>(profile.time->ticks)
                                 : 0;
}

void compare_costs(Diff& diff) {
  const HotSpots& before = *diff.before.hot_spots;
  const HotSpots& after = *diff.after.hot_spots;
  const Compared<std::vector<Identity>> names{identities(diff.before.profile, before),
                                              identities(diff.after.profile, after)};
  for (const Compared<Index> pair : match(names.before, names.after)) {
    const Costs was = pair.before == kNone ? Costs{} : before.by_time[pair.before].own;
    const Costs now = pair.after == kNone ? Costs{} : after.by_time[pair.after].own;
    const Identity& it = pair.after == kNone ? names.before[pair.before] : names.after[pair.after];
    diff.costs.push_back({it.name,
                          it.location,
                          {was.ticks * seconds_per_tick(diff.before.profile),
                           now.ticks * seconds_per_tick(diff.after.profile)},
                          {was.allocated, now.allocated}});
  }
  std::ranges::stable_sort(diff.costs, std::greater(), [](const CostChange& cost) {
    return std::pair(std::abs(cost.seconds.change()), std::abs(cost.allocated.change()));
  });
}

std::string movement(std::string_view what, Compared<double> value, std::string (*show)(double)) {
  if (show(value.before) == show(value.after))
    return fmt::format("{} stays at {}", what, show(value.after));
  const std::string share =
      value.before > 0 ? fmt::format(" ({})", show_growth(value.before, value.after)) : "";
  return fmt::format("{} {} from {} to {}{}", what, value.change() > 0 ? "rose" : "fell",
                     show(value.before), show(value.after), share);
}

void explain_bands(Diff& diff) {
  const HeapAnalysis& before = *diff.before.heap;
  const HeapAnalysis& after = *diff.after.heap;
  Finding peak{FindingKind::peak, movement("The peak",
                                           {static_cast<double>(before.peak_bytes),
                                            static_cast<double>(after.peak_bytes)},
                                           show_bytes) +
                                      '.'};
  if (const auto band = std::ranges::find_if_not(diff.bands, &BandChange::is_noise);
      band != diff.bands.end() && band->peak_bytes.change() != 0) {
    peak.text += fmt::format(" {} changed most: {}.", mention(band->name, band->location),
                             show_change(static_cast<double>(band->peak_bytes.change())));
    peak.bands = {static_cast<Index>(band - diff.bands.begin())};
  }
  if (const double error = std::hypot(before.peak_error, after.peak_error);
      std::abs(static_cast<double>(after.peak_bytes - before.peak_bytes)) < 2 * error) {
    peak.advice = fmt::format("The peaks differ by less than the sampling error of ±{}.",
                              show_bytes(2 * error));
  }
  diff.findings.push_back(std::move(peak));

  for (const bool is_new : {true, false}) {
    Finding finding{FindingKind::leak};
    for (Index at = 0; at < diff.bands.size() && before.can_judge_leaks && after.can_judge_leaks;
         ++at) {
      if (diff.bands[at].leaks.after == is_new && diff.bands[at].leaks.before != is_new)
        finding.bands.push_back(at);
    }
    if (finding.bands.empty()) continue;
    const BandChange& band = diff.bands[finding.bands[0]];
    const std::size_t others = finding.bands.size() - 1;
    finding.text = fmt::format("{}{} {} keep{} growing.", mention(band.name, band.location),
                               others > 0 ? " and " + show_count(others, "other", "others") : "",
                               is_new ? "now" : "no longer", others > 0 ? "" : "s");
    diff.findings.push_back(std::move(finding));
  }
  if (diff.before.profile.has_biography && diff.after.profile.has_biography) {
    const auto show = [](double area) { return show_bytes(area) + "·s"; };
    diff.findings.push_back(
        {FindingKind::waste,
         fmt::format(
             "{}. It was {} of all byte-seconds, and is {}.",
             movement("Waste", {before.state_areas.waste(), after.state_areas.waste()}, show),
             show_share(before.waste_share()), show_share(after.waste_share()))});
  }
  if (const double unnamed = std::max(before.unnamed_share, after.unnamed_share);
      unnamed >= 0.005) {
    diff.findings.push_back(
        {FindingKind::note, fmt::format("{} of the heap has only addresses, which differ between "
                                        "builds; it is compared as one band.",
                                        show_share(unnamed))});
  }
}

void explain_costs(Diff& diff) {
  const TimeTotals& before = *diff.before.profile.time;
  const TimeTotals& after = *diff.after.profile.time;
  std::string text = movement("Time", {before.seconds, after.seconds}, show_seconds) + '.';
  if (before.allocated > 0 || after.allocated > 0) {
    text += ' ' +
            movement("Allocation",
                     {static_cast<double>(before.allocated), static_cast<double>(after.allocated)},
                     show_bytes) +
            '.';
  }
  diff.findings.push_back({FindingKind::time, std::move(text)});
}

// Nothing if one of the files does not say what its bands are; each then shows its own.
std::optional<View> common_view(const Profile& before, const Profile& after) {
  const std::vector<View> first = views_of(before);
  const std::vector<View> second = views_of(after);
  const auto common = std::ranges::find_first_of(first, second);
  if (common != first.end()) return *common;
  if (first.front() == View::label || second.front() == View::label) return std::nullopt;
  throw Refusal(
      "the profiles cannot be compared: one is by {} and the other by {}; run both with the same "
      "-h flag",
      name_of(first.front()), name_of(second.front()));
}

}  // namespace

Diff make_diff(const Profile& before, const Profile& after, Selection selection) {
  const bool heaps = before.has_heap() && after.has_heap();
  if (!heaps && !(before.time && after.time)) {
    throw Refusal(
        "the profiles cannot be compared: {} has no heap samples, and they are not both time "
        "profiles",
        (before.has_heap() ? after : before).path);
  }
  selection.grouping.join_namesakes = true;
  if (heaps && !selection.view) selection.view = common_view(before, after);
  const auto report_of = [&selection](const Profile& profile) {
    return about_file(profile.path, [&] { return make_report(profile, selection); });
  };
  Diff diff{report_of(before), report_of(after)};
  if (heaps) {
    compare_bands(diff);
    explain_bands(diff);
  }
  if (before.time && after.time) {
    compare_costs(diff);
    explain_costs(diff);
  }
  return diff;
}

}  // namespace dragnet::report
