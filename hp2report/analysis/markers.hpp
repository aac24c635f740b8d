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

// What the program said it was doing at some time.
struct Phase {
  std::string name;   // empty if it said nothing
  bool open = false;  // a span that had started and not finished, rather than the last thing said
};

Phase phase_at(const Profile& profile, double time);

}  // namespace dragnet::report
