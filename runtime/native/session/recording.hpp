// One log in the making: it tells the ledger about samples, and holds the bytes still to be
// written.
//
// Note [What counts as use]
// ~~~~~~~~~~~~~~~~~~~~~~~~~
// A page touch cannot tell filling from reading, or a last pass from a destructor. Taken at face
// value nearly everything would be USE. So:
//
// 1. The first era in which a page is touched builds it. That census says USE, and then the page
//    starts again as unused. A block of up to a page counts as built in the era of its birth.
// 2. Touches in the era of its free destroy it, and do not end its drag or void. They are logged
//    apart, since they may have been one last real pass.
//
// A census that comes without a scan, to catch a peak, assumes that nothing has changed since the
// last scan, and that blocks too young for any scan are in use.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profiler/profiler.hpp"
#include "runtime/native/sampling/sample.hpp"
#include "runtime/native/session/options.hpp"

namespace dragnet::native {

inline constexpr std::chrono::milliseconds kDefaultInterval{100};

class Recording {
 public:
  // `why_blind` is set when touches cannot be seen.
  Recording(const Options& options, const Frames& frames,
            const std::optional<std::string>& why_blind);

  [[nodiscard]] bool sees_touches() const { return sees_touches_; }

  // `inherited` blocks are live, but this log did not see them being allocated.
  void born(Sample& sample, bool inherited);
  void died(const Sample& sample);
  void touched_as_freed(const Sample& sample, const WatchedPage& page);

  // Whether a census should come before this death, so that no peak goes unseen.
  [[nodiscard]] bool ends_a_peak(const Sample& dying) const;
  [[nodiscard]] bool has_moved_since_census() const;
  void census(Samples& samples, std::int64_t resident);

  void put_marker(std::string_view text);
  void put_phase(std::uint32_t phase, std::string_view name);
  void put_notice(std::string_view text);
  // Follows a census.
  void finish() { profiler_.stop(); }

  std::string take_output();

 private:
  struct LastTouches {
    std::int64_t bytes = 0;
    double byte_milliseconds = 0;
  };

  [[nodiscard]] const detail::Tally& tally() const { return ledger_.tally(); }
  detail::CellId cell_of(const Sample& sample);
  profiler::CostCentreId centre_of(FrameId frame);
  profiler::SiteId site_of(FrameId frame);
  void count_variance(const Sample& sample, double sign);
  void reweigh(Sample& sample);
  void put_own_events();

  const Frames& frames_;
  const bool sees_touches_;
  const bool will_be_named_;
  std::string output_;
  profiler::Profiler profiler_;
  profiler::Ledger& ledger_;

  std::vector<profiler::CostCentreId> centres_;  // by frame; 0 until it has one
  absl::flat_hash_map<FrameId, profiler::SiteId> sites_;
  std::vector<FrameId> frames_to_define_;
  ModuleId next_module_ = 1;
  bool has_cut_stacks_ = false;
  std::map<detail::CellId, LastTouches> last_touches_;

  std::int64_t live_ = 0;
  std::int64_t high_water_ = 0;  // since the last census
  std::int64_t last_census_ = 0;
  std::int64_t highest_census_ = 0;
};

}  // namespace dragnet::native
