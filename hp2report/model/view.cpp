#include "hp2report/model/view.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace dragnet::report {

std::optional<View> view_named(std::string_view name) {
  if (name == "cost-center") return View::cost_centre;
  const auto* found = std::ranges::find(kViewNames, name);
  if (found == kViewNames.end()) return std::nullopt;
  return static_cast<View>(found - kViewNames.begin());
}

std::optional<StateSet> StateSet::parse(std::string_view list) {
  StateSet states(0);
  const std::vector<std::string> names = absl::StrSplit(std::string(list), ',');
  for (const std::string& name : names) {
    const auto* found =
        std::ranges::find(kStateNames, absl::AsciiStrToLower(absl::StripAsciiWhitespace(name)));
    if (found == kStateNames.end()) return std::nullopt;
    states = states | of(static_cast<State>(found - kStateNames.begin()));
  }
  return states;
}

std::string StateSet::names() const {
  std::string list;
  for (const State state : kStates) {
    if (has(state)) list.append(list.empty() ? "" : ",").append(name_of(state));
  }
  return list;
}

}  // namespace dragnet::report
