// Everything that a profile names: stacks, sites, cells and retainer sets. Ids are dense and never
// reused, so a log defines each by keeping count of how many it has written.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "dragnet/ipe.hpp"
#include "profiler/retainer_sets.hpp"
#include "profiler/settings.hpp"
#include "profiler/stack_tree.hpp"

namespace dragnet::profiler {

struct Site {
  std::uint64_t address = 0;  // its identity, and its band under -hi
  std::string description;    // under -hd
  std::string type;           // under -hy
  std::string closure_type;   // under -hT
  // For a site that the IPE map does not know.
  std::optional<Provenance> provenance = {};
};

struct Cell {
  StackId stack = builtin::main;
  SiteId site = 0;
  std::uint32_t user_era = 0;
  bool inherent = false;  // its use cannot be seen, and is never reported
};

class Catalogue {
 public:
  explicit Catalogue(const Settings& settings)
      : retainer_sets(settings.largest_retainer_set), max_cells_(settings.max_cells) {}

  // These throw LimitReached, as do the members' own.
  SiteId intern(const Site& site);
  CellId intern(const Cell& cell);

  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

  StackTree stacks;
  RetainerSets retainer_sets;

 private:
  std::size_t max_cells_;
  std::vector<Site> sites_;
  std::vector<Cell> cells_;
  absl::flat_hash_map<std::uint64_t, SiteId> site_ids_;
  absl::flat_hash_map<std::tuple<StackId, SiteId, std::uint32_t, bool>, CellId> cell_ids_;
};

}  // namespace dragnet::profiler
