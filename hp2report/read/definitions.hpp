#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "hp2report/model/profile.hpp"

namespace dragnet::report {

// Fills a profile's tables. Each thing is made when first named, since files can name it before
// they define it.
class Definitions {
 public:
  explicit Definitions(Profile& profile) : profile_(profile) {}

  Index cost_centre_with_id(std::uint32_t id);
  void define_cost_centre(std::uint32_t id, std::string_view label, std::string_view module,
                          std::string_view location);
  // For files without ids.
  Index cost_centre_named(std::string_view label, std::string_view module,
                          std::string_view location);

  // Always a new one.
  Index add_stack(Index parent, Index cost_centre);
  Index child_of(Index parent, Index cost_centre);
  // From the big-endian cost-centre ids of an event, innermost first.
  Index stack_of(std::string_view ids);

  Index site_at(std::uint64_t address);
  // An IPE record for a site that nothing names is dropped.
  void describe_site(std::string_view ipe_payload);

 private:
  Index add_cost_centre(CostCentre centre);

  Profile& profile_;
  absl::flat_hash_map<std::uint32_t, Index> centre_ids_ = {{0, kMain}};
  absl::flat_hash_map<std::string, Index> centre_names_;
  absl::flat_hash_map<std::pair<Index, Index>, Index> children_;
  absl::flat_hash_map<std::uint64_t, Index> sites_;
  std::vector<std::uint16_t> depths_ = {0};
};

}  // namespace dragnet::report
