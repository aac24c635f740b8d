// For a program whose memory is spread over hundreds of small sites: charges each to the innermost
// caller that holds enough to be worth a line.
#pragma once

#include <cstddef>
#include <vector>

#include "hp2report/model/profile.hpp"

namespace dragnet::report::native {

struct Caller {
  Index cost_centre = kMain;
  double share = 0;  // of all byte-seconds
  std::size_t sites = 0;
};

struct RollUp {
  std::vector<Caller> callers;        // largest first
  std::vector<Index> centre_of_cell;  // kNone for a cell whose site stands alone
};

// `least_share` is of all byte-seconds. The profile's stacks have been rewritten.
RollUp roll_up(const Profile& profile, double least_share);

// Makes each caller the site of its cells.
void apply(const RollUp& roll_up, Profile& profile);

}  // namespace dragnet::report::native
