#include "hp2report/model/grouping.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <numeric>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

constexpr std::string_view kUnknownBand = "(unknown)";

bool has_named_sites(const Profile& profile) {
  return std::ranges::any_of(profile.sites, &Site::named);
}

bool supports(const Profile& profile, View view) {
  if (!profile.is_dragnet() && view == profile.breakdown) return true;
  switch (view) {
    case View::stack:
    case View::cost_centre:
      return profile.has_stacks;
    case View::module:
      // A .hp file's stacks have labels only.
      return (profile.has_stacks && profile.format == FileFormat::eventlog) ||
             has_named_sites(profile);
    case View::type:
    case View::description:
    case View::closure_type:
      return profile.is_dragnet() || has_named_sites(profile);
    case View::site:
      return profile.is_dragnet();
    case View::biography:
      return profile.has_biography;
    case View::retainer:
      return profile.has_retainers;
    case View::era:
      return profile.breakdown == View::era || std::ranges::any_of(profile.cells, &Cell::era);
    case View::label:
      return false;
  }
  return false;
}

[[noreturn]] void refuse_view(const Profile& profile, View view) {
  constexpr std::array<std::string_view, kViewNames.size()> kFlags = {
      "-hc", "-hc", "-hm", "-hy", "-hd", "-hT", "-hi", "-hb", "-hr", "-he", "-hT"};
  std::string remedy =
      fmt::format("run again with +RTS {} -l", kFlags[static_cast<std::size_t>(view)]);
  if (profile.is_native()) {
    remedy = "a native program's log does not record it";
  } else if (profile.heap_kind == format::HeapKind::plain_closures) {
    remedy += " in a profiling build";
  } else if (profile.breakdown == View::site && !has_named_sites(profile) && view >= View::module &&
             view <= View::closure_type) {
    remedy =
        "that needs IPE records: build with -finfo-table-map, and read the eventlog of +RTS -hi -l";
  }
  std::string held;
  for (const View other : views_of(profile))
    held.append(held.empty() ? "" : ", ").append(name_of(other));
  throw Refusal("it has no {} view, only {}; {}", name_of(view), held, remedy);
}

Band plain_band(std::string_view name) {
  Band band;
  band.name = band.label = name.empty() ? kUnknownBand : name;
  return band;
}

// Cells with equal keys share a band, so each band is described only once.
class Grouper {
 public:
  Grouper(const Profile& profile, View view, const GroupingOptions& options)
      : profile_(profile),
        options_(options),
        own_bands_(!profile.is_dragnet() && view == profile.breakdown) {
    grouping_.view = view;
    grouping_.by_state = view == View::biography && profile.is_dragnet();
    if (view == View::retainer && profile.is_dragnet()) grouping_.layer = Layer::retained_parts;
    // The biography view is filtered by site.
    view_ = grouping_.by_state ? View::site : view;
    const bool joins_sites = view_ == View::site && profile.is_dragnet() && !options.split_sites;
    const bool has_identity =
        own_bands_ || view_ == View::site || view_ == View::stack || view_ == View::retainer;
    joins_ = options.join_namesakes || joins_sites || !has_identity;
  }

  Grouping run() && {
    const bool parts = grouping_.layer == Layer::retained_parts;
    const std::size_t count = parts ? profile_.retained_parts.size() : profile_.cells.size();
    absl::flat_hash_map<std::pair<Index, Index>, Index> band_with_key;
    grouping_.band_of.reserve(count);
    for (Index series = 0; series < count; ++series) {
      const Index cell = parts ? profile_.retained_parts[series].cell : series;
      const Index key = parts ? profile_.retained_parts[series].set : key_of(cell);
      if (is_left_out(profile_.cells[cell], key)) {
        grouping_.band_of.push_back(kNone);
      } else if (own_bands_) {
        grouping_.band_of.push_back(add(describe(cell, key), cell));
      } else {
        const auto [entry, fresh] =
            band_with_key.try_emplace({key, caller_of(profile_.cells[cell])});
        if (fresh) entry->second = add(describe(cell, key), cell);
        grouping_.band_of.push_back(entry->second);
      }
    }
    if (grouping_.by_state) {
      grouping_.bands.clear();
      for (const std::string_view label : kStateLabels)
        grouping_.bands.push_back(plain_band(label));
      for (Index& band : grouping_.band_of) band = band == kNone ? kNone : 0;
    }
    return std::move(grouping_);
  }

 private:
  [[nodiscard]] bool is_left_out(const Cell& cell, Index key) const {
    if (cell.hidden) return true;
    // As in GHC, what was allocated before the first era is in no band of -he.
    if (view_ == View::era && !own_bands_ && cell.era == 0) return true;
    return options_.run_filters &&
           (cell.filtered_out ||
            (grouping_.layer == Layer::retained_parts && profile_.retainer_sets[key].filtered_out));
  }

  // A native program's modules are those of its sites, not of the allocator on top of its stacks.
  [[nodiscard]] bool goes_by_cost_centre() const {
    return view_ == View::cost_centre ||
           (view_ == View::module && profile_.has_stacks && !profile_.is_native());
  }

  // A stack, cost centre, era or site.
  [[nodiscard]] Index key_of(Index index) const {
    const Cell& cell = profile_.cells[index];
    if (view_ == View::era) return cell.era;
    if (view_ == View::stack) return cell.stack;
    if (goes_by_cost_centre())
      return cell.stack == kNone ? kNone : profile_.stacks[cell.stack].cost_centre;
    return cell.site;
  }

  // A site in Dragnet's own lists and maps is nobody's line to fix, so it is shown under the cost
  // centre that called it. Any other has none.
  [[nodiscard]] Index caller_of(const Cell& cell) const {
    if (view_ != View::site || options_.split_sites || !profile_.is_dragnet() ||
        profile_.is_native() || cell.stack == kMain ||
        profile_.sites[cell.site].location.find("include/dragnet/") == std::string::npos) {
      return kNone;
    }
    const Index centre = profile_.stacks[cell.stack].cost_centre;
    return profile_.cost_centres[centre].location.empty() ? kNone : centre;
  }

  [[nodiscard]] Band describe(Index index, Index key) const {
    const Cell& cell = profile_.cells[index];
    if (own_bands_) return describe_own(cell);
    if (view_ == View::era) {
      const auto name = profile_.era_names.find(key);
      return plain_band(name != profile_.era_names.end() ? name->second : std::to_string(key));
    }
    if (key == kNone) return plain_band("");
    if (view_ == View::retainer) return describe_retainers(profile_.retainer_sets[key]);
    if (view_ == View::stack) return describe_stack(key);
    if (goes_by_cost_centre()) {
      const CostCentre& centre = profile_.cost_centres[key];
      if (view_ == View::module) return plain_band(centre.module);
      Band band = plain_band(frame_name(centre));
      band.location = centre.location;
      band.detail = centre.module;
      return band;
    }
    const Site& site = profile_.sites[key];
    if (view_ == View::site) return describe_site(site, caller_of(cell));
    if (view_ == View::module) return plain_band(site.module);
    if (view_ == View::type) return plain_band(site.type);
    return plain_band(view_ == View::description ? site.description : site.closure_type);
  }

  [[nodiscard]] Band describe_own(const Cell& cell) const {
    Band band = plain_band(cell.label);
    if (cell.site != kNone) {
      band = describe_site(profile_.sites[cell.site]);
    } else if (cell.stack != kNone && profile_.format == FileFormat::eventlog) {
      band = describe_stack(cell.stack);
    } else if (options_.join_namesakes && (view_ == View::stack || view_ == View::retainer)) {
      band.name = without_id(cell.label);
    }
    band.label = cell.label;
    return band;
  }

  [[nodiscard]] Band describe_site(const Site& site, Index caller = kNone) const {
    Band band;
    band.label = fmt::format("{:#x}", site.address);
    band.named = site.named;
    band.name = site.named ? site.label : options_.join_namesakes ? "(unnamed)" : band.label;
    band.location = site.location;
    if (caller != kNone) {
      band.name += " under " + frame_name(profile_.cost_centres[caller]);
      band.location = profile_.cost_centres[caller].location;
    }
    if (profile_.is_native()) return band;
    band.detail = site.type;
    if (!site.closure_type.empty() && !profile_.is_dragnet())
      band.detail += (site.type.empty() ? "" : ", ") + site.closure_type;
    return band;
  }

  [[nodiscard]] Band describe_stack(Index stack) const {
    Band band = plain_band(stack_name(profile_, stack));
    const CostCentre& top = profile_.cost_centres[profile_.stacks[stack].cost_centre];
    band.location = top.location;
    band.detail = top.module;
    if (profile_.stacks[stack].id != 0)
      band.label = fmt::format("({}){}", profile_.stacks[stack].id, band.name);
    return band;
  }

  [[nodiscard]] Band describe_retainers(const RetainerSet& set) const {
    constexpr std::size_t kSpeltOut = 64;
    if (set.stacks.empty()) return plain_band("MANY");
    Band band;
    for (std::size_t member = 0; member < std::min(set.stacks.size(), kSpeltOut); ++member) {
      const Index stack = set.stacks[member];
      const CostCentre& top = profile_.cost_centres[profile_.stacks[stack].cost_centre];
      band.name.append(member == 0 ? "" : ",").append(top.label);
      band.detail.append(member == 0 ? "" : ", ").append(stack_name(profile_, stack));
      if (band.location.empty()) band.location = top.location;
    }
    band.label = fmt::format("({}){}", set.id, band.name);
    return band;
  }

  Index add(Band band, Index cell) {
    if (!passes(options_, {band.name, band.location, band.detail, band.label})) return kNone;
    const auto index = static_cast<Index>(grouping_.bands.size());
    if (joins_) {
      // Cost centres without a location are told apart by their module.
      const std::string& place =
          view_ == View::cost_centre && band.location.empty() ? band.detail : band.location;
      const auto [entry, fresh] = band_named_.try_emplace(band.name + '\n' + place, index);
      if (!fresh) return entry->second;
    }
    band.cell = cell;
    grouping_.bands.push_back(std::move(band));
    return index;
  }

  const Profile& profile_;
  const GroupingOptions& options_;
  const bool own_bands_;  // one for each label of GHC's file
  View view_;
  bool joins_;
  Grouping grouping_;
  absl::flat_hash_map<std::string, Index> band_named_;
};

}  // namespace

bool passes(const GroupingOptions& options, std::initializer_list<std::string_view> texts) {
  const auto occurs = [&texts](const std::string& part) {
    return std::ranges::any_of(
        texts, [&](std::string_view text) { return text.find(part) != std::string_view::npos; });
  };
  const auto names_it = [&texts](const std::string& whole) {
    return std::ranges::any_of(texts, [&](std::string_view text) {
      return !text.empty() && (text == whole || without_id(text) == whole ||
                               (source_line(text).line != 0 && short_location(text) == whole));
    });
  };
  return std::ranges::none_of(options.allowed, names_it) &&
         (options.match.empty() || std::ranges::any_of(options.match, occurs)) &&
         std::ranges::none_of(options.exclude, occurs);
}

std::vector<View> views_of(const Profile& profile) {
  std::vector<View> views;
  for (const View view :
       {profile.breakdown, View::site, View::stack, View::cost_centre, View::module, View::type,
        View::description, View::closure_type, View::biography, View::retainer, View::era}) {
    if (supports(profile, view) && std::ranges::count(views, view) == 0) views.push_back(view);
  }
  return views;
}

Grouping group(const Profile& profile, View view, const GroupingOptions& options) {
  if (!supports(profile, view)) refuse_view(profile, view);
  return Grouper(profile, view, options).run();
}

std::string frame_name(const CostCentre& centre) {
  if (centre.label.empty()) return "(no name)";
  return centre.label == "CAF" && !centre.module.empty() ? centre.module + ".CAF" : centre.label;
}

std::string stack_name(const Profile& profile, Index stack) {
  constexpr std::size_t kLongestName = 1000;
  if (stack == kMain) return "MAIN";
  std::string name;
  for (; stack != kMain; stack = profile.stacks[stack].parent) {
    if (name.size() > kLongestName) return name + "/...";
    name.append(name.empty() ? "" : "/")
        .append(frame_name(profile.cost_centres[profile.stacks[stack].cost_centre]));
  }
  return name;
}

std::string_view without_id(std::string_view label) {
  const std::size_t close = label.find_first_not_of("0123456789", 1);
  const bool has_id =
      label.starts_with('(') && close > 1 && close < label.size() && label[close] == ')';
  return has_id ? label.substr(close + 1) : label;
}

bool holds_thunks(const Profile& profile, const Cell& cell) {
  const auto is_thunk = [](std::string_view type) {
    return type.starts_with("THUNK") || type == "AP" || type == "AP_STACK";
  };
  if (cell.site != kNone) return is_thunk(profile.sites[cell.site].closure_type);
  return profile.breakdown == View::closure_type && is_thunk(cell.label);
}

}  // namespace dragnet::report
