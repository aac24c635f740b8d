#include "profiler/retainer_sets.hpp"

#include <algorithm>

#include "profiler/intern.hpp"

namespace dragnet::profiler {

RetainerSetId RetainerSets::with(RetainerSetId set, StackId retainer) {
  if (set == kMany) return kMany;
  if (const auto known = unions_.find({set, retainer}); known != unions_.end()) {
    return known->second;
  }
  std::vector<StackId> members = members_[set];
  const auto place = std::ranges::lower_bound(members, retainer);
  if (place == members.end() || *place != retainer) members.insert(place, retainer);
  const RetainerSetId result = members.size() > largest_
                                   ? kMany
                                   : intern_in(ids_, members, members_, members, "retainer sets");
  unions_[{set, retainer}] = result;
  return result;
}

}  // namespace dragnet::profiler
