// A view of a profile: which band each series belongs to.
#pragma once

#include <string>
#include <vector>

#include "hp2report/model/profile.hpp"

namespace dragnet::report {

// What a series is: one of `Profile::cells`, or one of `Profile::retained_parts`.
enum class Layer : std::uint8_t { cells, retained_parts };

struct Band {
  std::string name;      // for people
  std::string location;  // empty if unknown
  std::string label;     // as GHC spells it in a .hp file
  std::string detail;    // such as a site's type and closure type
  Index cell = kNone;    // one of its cells, for its stack or site
  bool named = true;     // false for a bare address
};

struct GroupingOptions {
  bool run_filters = true;  // leave out what the run's own filters left out
  // Join bands that differ only in an address or id. Dragnet's sites are joined anyway, since a
  // thunk is three of them, unless `split_sites` is set.
  bool join_namesakes = false;
  bool split_sites = false;
  // Keep the bands whose name, location or detail holds one of these, and none of `exclude`. In
  // the biography view of a Dragnet log they select sites.
  std::vector<std::string> match;
  std::vector<std::string> exclude;
  // Leave out the bands with exactly this name, label or location.
  std::vector<std::string> allowed;
};

// Whether something with these names gets past `match`, `exclude` and `allowed`.
bool passes(const GroupingOptions& options, std::initializer_list<std::string_view> texts);

struct Grouping {
  View view = View::label;
  Layer layer = Layer::cells;
  std::vector<Band> bands;
  std::vector<Index> band_of;  // by series; kNone for one that is left out
  // The bands are `kStates`, and every series with a band is shared out among them.
  bool by_state = false;
};

// The views that the file holds the data for, its own breakdown first.
std::vector<View> views_of(const Profile& profile);

// Refuses a view that is not among those, and says what is missing.
Grouping group(const Profile& profile, View view, const GroupingOptions& options = {});

// A cost centre as GHC prints it in a stack: "go", or "Main.CAF".
std::string frame_name(const CostCentre& centre);

// Innermost first, as in "inner/outer". A very long one ends with "/...".
std::string stack_name(const Profile& profile, Index stack);

// "(262)inner/outer" without its "(262)".
std::string_view without_id(std::string_view label);

// Whether the cell holds unevaluated thunks, as far as the file tells.
bool holds_thunks(const Profile& profile, const Cell& cell);

}  // namespace dragnet::report
