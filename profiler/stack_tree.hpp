// Cost centres and the tree of their stacks, with GHC's rules for moving in it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <tuple>
#include <vector>

#include "profiler/ids.hpp"

namespace dragnet::profiler {

struct CostCentre {
  std::string label;
  std::string module;
  std::string location;
  bool is_caf = false;
};

// Each is a cost centre and the stack of the same id: MAIN itself, or a child of it.
namespace builtin {
inline constexpr StackId main = 0;
inline constexpr StackId system = 1;
inline constexpr StackId gc = 2;
inline constexpr StackId overhead = 3;
inline constexpr StackId idle = 4;
inline constexpr StackId count = 5;
}  // namespace builtin

class StackTree {
 public:
  struct Node {
    StackId parent;
    CostCentreId top;
  };

  StackTree();

  CostCentreId intern(const CostCentre& centre);

  // One step down, even if `centre` is on the stack already: a native call stack.
  StackId child(StackId parent, CostCentreId centre);
  // GHC's push: a cost centre that is on the stack already cuts the stack back to it.
  StackId push(StackId stack, CostCentreId centre);
  // The stack under which a function that was built under `function` runs.
  StackId enter_function(StackId caller, StackId function);

  // Innermost first, without MAIN.
  [[nodiscard]] std::vector<CostCentreId> path(StackId stack) const;
  [[nodiscard]] const CostCentre& top(StackId stack) const { return centres_[nodes_[stack].top]; }
  [[nodiscard]] const std::vector<CostCentre>& centres() const { return centres_; }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

 private:
  [[nodiscard]] CostCentreId root_of(const std::vector<CostCentreId>& path) const;

  std::vector<CostCentre> centres_;
  std::vector<Node> nodes_;
  absl::flat_hash_map<std::tuple<std::string, std::string, std::string>, CostCentreId> centre_ids_;
  absl::flat_hash_map<std::pair<StackId, CostCentreId>, StackId> children_;
};

}  // namespace dragnet::profiler
