#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "hp2report/model/profile.hpp"
#include "hp2report/read/definitions.hpp"
#include "hp2report/read/payload.hpp"

namespace dragnet::report {

// Reads Dragnet's events 301 to 310. See docs/log-format.md.
class CellEvents {
 public:
  CellEvents(Profile& profile, Definitions& definitions)
      : profile_(profile), definitions_(definitions) {}

  // Throws Damage for an event that breaks the format.
  void take(const RawEvent& event);
  void finish();

 private:
  // The index of each id of one kind.
  class Ids {
   public:
    explicit Ids(const char* kind) : kind_(kind) {}
    Index& slot(std::uint32_t id);
    Index operator[](std::uint32_t id) const;

   private:
    const char* kind_;
    std::vector<Index> indices_;
  };

  Index stack_with_id(std::uint32_t id) const { return id == 0 ? kMain : stacks_[id]; }
  void define_stack(Payload& fields);
  void define_site(Payload& fields);
  void define_cell(Payload& fields);
  void define_retainer_set(Payload& fields);
  void take_census_rows(std::string_view rows);
  void take_retainer_rows(std::string_view rows);
  void take_corrections(std::string_view rows);
  void end_census(double time, Payload& fields);
  void end_corrections();

  Profile& profile_;
  Definitions& definitions_;
  Ids stacks_{"stack"};
  Ids cells_{"cell"};
  Ids sets_{"retainer set"};
  absl::flat_hash_map<std::pair<Index, Index>, Index> parts_;

  std::vector<std::int64_t> live_;  // by cell
  std::int64_t total_ = 0;
  std::int64_t retained_total_ = 0;
  std::string cell_rows_;
  std::string retained_rows_;
  std::size_t pending_rows_ = 0;

  std::vector<format::Correction> batch_;
  double corrected_bytes_ = 0;  // bounds every sum of corrections
  std::size_t corrected_censuses_ = 0;
};

}  // namespace dragnet::report
