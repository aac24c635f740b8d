#pragma once

#include <cstdint>
#include <vector>

namespace dragnet::report {

struct Reading {
  double time = 0;  // seconds
  std::int64_t bytes = 0;
};

// A gauge that is read at every collection, thinned as it comes: of readings that are close in
// time, only the highest stays. They may come in any order.
class PeakSeries {
 public:
  static constexpr std::size_t kBuckets = 2048;

  void add(std::uint64_t nanoseconds, std::int64_t bytes);
  [[nodiscard]] bool empty() const { return buckets_.empty(); }
  [[nodiscard]] std::vector<Reading> readings() const;  // in time order

 private:
  std::vector<Reading> buckets_;  // an unused one has -1 bytes
  unsigned width_log2_ = 10;
};

}  // namespace dragnet::report
