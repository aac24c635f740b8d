// A host's heap: passes its reports to one ledger, and decides when a census is due.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <sys/types.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "profiler/flags.hpp"
#include "profiler/profiler.hpp"

namespace dragnet::embed {

using profiler::CellId;
using profiler::CostCentreId;
using profiler::SiteId;
using profiler::StackId;

// All zeros for an object that is not profiled: eras start at 1.
struct Tag {
  CellId cell;
  profiler::EraWord word;
};

struct SiteNames {
  std::string label;
  std::string module;
  std::string location;
  std::string type;
};

// One call at a time. A member that throws leaves the heap fit for `give_up` and `finish`.
class HostedHeap {
 public:
  explicit HostedHeap(const profiler::Flags& flags);

  CostCentreId add_centre(const profiler::CostCentre& centre);
  SiteId add_site(const SiteNames& names, bool use_unseen);
  StackId push(StackId stack, CostCentreId centre);

  Tag born(StackId stack, SiteId site, std::int64_t bytes) {
    if (site >= sites_.size()) refuse("a site");
    const SiteState& state = sites_[site];
    if (!state.latest || state.latest->stack != stack) [[unlikely]] {
      find_cell(stack, site);
    }
    const CellId cell = state.latest->cell;
    const Tag tag{cell, tally_.born(cell, bytes)};
    allocated_ += bytes;
    live_ += bytes;
    high_water_ = std::max(high_water_, live_);
    if (allocated_ >= next_byte_census_ || live_ >= next_early_census_) [[unlikely]] {
      census();
    }
    count_report(bytes);
    return tag;
  }

  void used(Tag& tag, std::int64_t bytes) {
    check(tag);
    if (!inherent_[tag.cell]) tag.word = tally_.used(tag.cell, tag.word, bytes);
    count_report(bytes);
  }

  void died(Tag tag, std::int64_t bytes) {
    check(tag);
    tally_.died(tag.cell, tag.word, bytes);
    live_ -= bytes;
    count_report(bytes);
  }

  void poll();
  void census();
  void mark(std::string_view text);
  void set_era(std::uint32_t era);

  void give_up(std::string_view reason);
  void finish();

 private:
  struct SiteState {
    struct Birth {
      StackId stack;
      CellId cell;
    };
    bool inherent;
    std::optional<Birth> latest = {};  // in this user era
  };

  // The clock is read after 64 reports, or sooner when the objects are large.
  static constexpr std::int64_t kReportWeight = 1024;
  static constexpr std::int64_t kPollWeight = 64 * kReportWeight;
  static constexpr std::int64_t kNever = INT64_MAX;

  void count_report(std::int64_t bytes) {
    until_poll_ -= kReportWeight + bytes;
    if (until_poll_ <= 0) [[unlikely]] {
      poll();
    }
  }

  void check(Tag tag) const {
    if (tag.cell >= inherent_.size() || tag.word > tally_.used_now) refuse("a tag");
  }

  [[noreturn]] static void refuse(std::string_view id);
  void find_cell(StackId stack, SiteId site);
  void abandon_if_forked();

  const profiler::Flags flags_;
  const pid_t process_;
  profiler::Profiler profiler_;
  const detail::Tally& tally_;

  std::vector<SiteState> sites_;
  absl::flat_hash_map<std::tuple<std::string, std::string, std::string, std::string, bool>, SiteId>
      site_ids_;
  absl::flat_hash_map<std::pair<StackId, CostCentreId>, StackId> pushes_;
  std::vector<std::uint8_t> inherent_;  // by cell
  std::uint32_t user_era_ = 0;

  std::int64_t allocated_ = 0;
  std::int64_t live_ = 0;
  std::int64_t high_water_ = 0;
  std::int64_t until_poll_ = 0;
  profiler::Time next_timed_census_ = profiler::Time::max();
  std::int64_t next_byte_census_ = kNever;
  // Live bytes, during the first interval.
  std::int64_t next_early_census_ = kNever;
};

}  // namespace dragnet::embed
