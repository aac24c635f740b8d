#pragma once

#include <string>
#include <vector>

#include "hp2report/analysis/selection.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

struct Marker {
  double time = 0;
  std::string text;
};

inline constexpr std::size_t kMaxMarkers = 1000;

// The markers to draw, in time order. Of more than `kMaxMarkers`, an even spread is kept.
std::vector<Marker> select_markers(const Profile& profile, const Selection& selection);

// What the program said it was doing at that time; empty if it said nothing.
std::string phase_at(const Profile& profile, double time);

}  // namespace dragnet::report
