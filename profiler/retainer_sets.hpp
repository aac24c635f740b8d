#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "profiler/ids.hpp"

namespace dragnet::profiler {

// Interned sets of the stacks that name retainers.
class RetainerSets {
 public:
  static constexpr RetainerSetId kEmpty = 0;
  static constexpr RetainerSetId kMany = 1;

  // A set of more than `largest` becomes MANY.
  explicit RetainerSets(std::size_t largest) : largest_(largest), members_(2) {}

  RetainerSetId with(RetainerSetId set, StackId retainer);

  // In rising order. MANY has none.
  [[nodiscard]] const std::vector<StackId>& members(RetainerSetId set) const {
    return members_[set];
  }
  [[nodiscard]] std::size_t size() const { return members_.size(); }

 private:
  std::size_t largest_;
  std::vector<std::vector<StackId>> members_;
  absl::flat_hash_map<std::vector<StackId>, RetainerSetId> ids_;
  absl::flat_hash_map<std::pair<RetainerSetId, StackId>, RetainerSetId> unions_;
};

}  // namespace dragnet::profiler
