#include "profiler/stack_tree.hpp"

#include <algorithm>

#include "profiler/intern.hpp"

namespace dragnet::profiler {

StackTree::StackTree() {
  const std::string built_in = "<built-in>";
  nodes_.push_back({builtin::main, intern({"MAIN", "MAIN", built_in})});
  child(builtin::main, intern({"SYSTEM", "SYSTEM", built_in}));
  child(builtin::main, intern({"GC", "GC", built_in}));
  child(builtin::main, intern({"OVERHEAD_of", "PROFILING", built_in}));
  child(builtin::main, intern({"IDLE", "IDLE", built_in}));
}

CostCentreId StackTree::intern(const CostCentre& centre) {
  return intern_in(centre_ids_, {centre.label, centre.module, centre.location}, centres_, centre,
                   "cost centres");
}

StackId StackTree::child(StackId parent, CostCentreId centre) {
  return intern_in(children_, {parent, centre}, nodes_, {parent, centre}, "cost-centre stacks");
}

StackId StackTree::push(StackId stack, CostCentreId centre) {
  for (StackId above = stack; above != builtin::main; above = nodes_[above].parent) {
    if (nodes_[above].top == centre) return above;
  }
  return child(stack, centre);
}

StackId StackTree::enter_function(StackId caller, StackId function) {
  if (caller == function || top(function).is_caf) return caller;
  const std::vector<CostCentreId> outer = path(caller);
  const std::vector<CostCentreId> inner = path(function);

  auto next = inner.rbegin();
  if (root_of(outer) == root_of(inner)) {
    next = std::mismatch(next, inner.rend(), outer.rbegin(), outer.rend()).first;
  } else if (next != inner.rend() && centres_[*next].is_caf) {
    ++next;
  }
  for (; next != inner.rend(); ++next) caller = push(caller, *next);
  return caller;
}

std::vector<CostCentreId> StackTree::path(StackId stack) const {
  std::vector<CostCentreId> centres;
  for (; stack != builtin::main; stack = nodes_[stack].parent) centres.push_back(nodes_[stack].top);
  return centres;
}

CostCentreId StackTree::root_of(const std::vector<CostCentreId>& path) const {
  const bool has_own =
      !path.empty() && (centres_[path.back()].is_caf || path.back() < builtin::count);
  return has_own ? path.back() : builtin::main;
}

}  // namespace dragnet::profiler
