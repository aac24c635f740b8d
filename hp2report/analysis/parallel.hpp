// How well a run used its capabilities. Times are in seconds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hp2report/analysis/selection.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

struct CapabilityActivity {
  std::uint16_t capability = 0;
  double running = 0;
  double collecting = 0;
  double idle = 0;
  SparkFates sparks;
  // The share of each of `kActivityBuckets` equal spans of the range.
  std::vector<float> running_share;
  std::vector<float> collecting_share;
};
inline constexpr std::size_t kActivityBuckets = 512;

// All runs of one parallel conjunction in the source. A run nested in another of the same
// conjunction counts in `runs`, and its time is part of the outer run's.
struct ConjunctionFigures {
  std::string name;
  std::uint64_t runs = 0;
  std::uint64_t sparks = 0;
  std::uint64_t stolen = 0;
  double elapsed = 0;       // from start to end
  double work = 0;          // that capabilities spent running its conjuncts
  double barrier_wait = 0;  // from the end of the starter's own work to the end of the run
  double future_wait = 0;   // that its conjuncts spent suspended on futures

  [[nodiscard]] double speed_up() const { return elapsed > 0 ? work / elapsed : 0; }
};

struct ParallelAnalysis {
  double from = 0;
  double to = 0;
  std::vector<CapabilityActivity> capabilities;
  SparkFates sparks;                             // of the whole run
  std::vector<ConjunctionFigures> conjunctions;  // longest first
  std::uint64_t collections = 0;
  double longest_pause = 0;

  // How many capabilities were running the program, on average.
  [[nodiscard]] double busy() const;
  // Whether there was more than one capability, or any work for one.
  [[nodiscard]] bool is_parallel() const {
    return capabilities.size() > 1 || sparks.created > 0 || !conjunctions.empty();
  }
};

ParallelAnalysis analyse_parallelism(const Profile& profile, const Selection& selection);

}  // namespace dragnet::report
