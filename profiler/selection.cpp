#include "profiler/selection.hpp"

#include <algorithm>

namespace dragnet::profiler {
namespace {

// Whether `name` is a run of whole items, so that `Pair<a,b>` can be listed despite its comma.
bool listed(std::string_view list, std::string_view name) {
  if (list.empty()) return true;
  return ("," + std::string(list) + ",").find("," + std::string(name) + ",") != std::string::npos;
}

}  // namespace

Selection::Selection(const Catalogue& catalogue, const Filters& filters)
    : catalogue_(catalogue),
      filters_(filters),
      states_{listed(filters.biography, "lag"), listed(filters.biography, "use"),
              listed(filters.biography, "drag"), listed(filters.biography, "void"),
              filters.biography.empty()} {}

bool Selection::has_cell(CellId id) const {
  const Cell& cell = catalogue_.cells()[id];
  const Site& site = catalogue_.sites()[cell.site];
  const StackTree& stacks = catalogue_.stacks;
  const auto on_stack = [&] {
    return listed(filters_.stack, "MAIN") ||
           std::ranges::any_of(stacks.path(cell.stack), [&](CostCentreId centre) {
             return listed(filters_.stack, stacks.centres()[centre].label);
           });
  };
  return listed(filters_.module, stacks.top(cell.stack).module) &&
         listed(filters_.cost_centre, stacks.top(cell.stack).label) &&
         listed(filters_.description, site.description) && listed(filters_.type, site.type) &&
         (filters_.user_era == 0 || filters_.user_era == cell.user_era) && on_stack();
}

bool Selection::has_set(RetainerSetId set) const {
  return filters_.retainer.empty() ||
         std::ranges::any_of(catalogue_.retainer_sets.members(set), [&](StackId retainer) {
           return listed(filters_.retainer, catalogue_.stacks.top(retainer).label);
         });
}

}  // namespace dragnet::profiler
