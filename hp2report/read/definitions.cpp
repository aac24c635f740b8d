#include "hp2report/read/definitions.hpp"

#include "dragnet/closure_type.hpp"
#include "hp2report/read/limits.hpp"
#include "hp2report/read/lines.hpp"
#include "hp2report/read/payload.hpp"

namespace dragnet::report {
namespace {

// GHC writes "<built-in>", "<no location info>" and the like where there is no place to go to.
std::string real_location(std::string_view location) {
  const bool placeholder = location.starts_with('<') && location.ends_with('>');
  return placeholder || location == ":" ? std::string() : std::string(location);
}

}  // namespace

Index Definitions::add_cost_centre(CostCentre centre) {
  limits::require_room(profile_.cost_centres.size(), limits::kDefinitions, "cost centres");
  profile_.cost_centres.push_back(std::move(centre));
  return static_cast<Index>(profile_.cost_centres.size() - 1);
}

Index Definitions::cost_centre_with_id(std::uint32_t id) {
  const auto [entry, fresh] = centre_ids_.try_emplace(id);
  if (fresh) entry->second = add_cost_centre({"#" + std::to_string(id), "", "", id});
  return entry->second;
}

void Definitions::define_cost_centre(std::uint32_t id, std::string_view label,
                                     std::string_view module, std::string_view location) {
  const Index centre = cost_centre_with_id(id);
  profile_.cost_centres[centre] = {std::string(label), std::string(module), real_location(location),
                                   id};
}

Index Definitions::cost_centre_named(std::string_view label, std::string_view module,
                                     std::string_view location) {
  if (label == "MAIN" && module == "MAIN") return kMain;
  std::string key(label);
  key.append(1, '\n').append(module).append(1, '\n').append(location);
  const auto [entry, fresh] = centre_names_.try_emplace(std::move(key));
  if (fresh) {
    entry->second =
        add_cost_centre({std::string(label), std::string(module), real_location(location), 0});
  }
  return entry->second;
}

Index Definitions::add_stack(Index parent, Index cost_centre) {
  limits::require_room(profile_.stacks.size(), limits::kDefinitions, "stacks");
  limits::require_room(depths_[parent], limits::kStackDepth, "levels of nesting");
  depths_.push_back(static_cast<std::uint16_t>(depths_[parent] + 1));
  profile_.stacks.push_back({parent, cost_centre, 0, {}});
  return static_cast<Index>(profile_.stacks.size() - 1);
}

Index Definitions::child_of(Index parent, Index cost_centre) {
  const auto [entry, fresh] = children_.try_emplace({parent, cost_centre});
  if (fresh) entry->second = add_stack(parent, cost_centre);
  return entry->second;
}

Index Definitions::stack_of(std::string_view ids) {
  Index stack = kMain;
  for (std::size_t end = ids.size(); end >= 4; end -= 4) {
    stack = child_of(stack, cost_centre_with_id(load_big_endian<std::uint32_t>(&ids[end - 4])));
  }
  return stack;
}

Index Definitions::site_at(std::uint64_t address) {
  const auto [entry, fresh] = sites_.try_emplace(address, profile_.sites.size());
  if (fresh) {
    limits::require_room(profile_.sites.size(), limits::kDefinitions, "sites");
    profile_.sites.emplace_back().address = address;
  }
  return entry->second;
}

void Definitions::describe_site(std::string_view ipe_payload) {
  Payload fields(ipe_payload);
  const auto found = sites_.find(fields.u64());
  if (found == sites_.end()) return;
  Site& site = profile_.sites[found->second];
  const std::string_view table = fields.z();
  const std::string_view closure_type = fields.z();
  const std::string_view type = fields.z();
  const std::string_view label = fields.z();
  site.label = label.empty() ? table : label;
  site.module = fields.z();
  site.location = real_location(fields.z());
  site.named = !site.label.empty();
  if (profile_.is_dragnet()) return;  // its own events give the rest, as GHC's flags would
  const auto number = static_cast<unsigned>(parse_whole(closure_type).value_or(~0U));
  site.closure_type = closure_type_name(number).empty() ? closure_type : closure_type_name(number);
  site.type = type;
  site.description = table;
}

}  // namespace dragnet::report
