#include "hp2report/model/peak_series.hpp"

#include <algorithm>
#include <iterator>

namespace dragnet::report {

void PeakSeries::add(std::uint64_t nanoseconds, std::int64_t bytes) {
  constexpr Reading kUnused{0, -1};
  if (bytes < 0) return;
  buckets_.resize(kBuckets, kUnused);
  for (; nanoseconds >> width_log2_ >= kBuckets; ++width_log2_) {
    for (std::size_t i = 0; i < kBuckets / 2; ++i) {
      buckets_[i] = std::ranges::max(buckets_[2 * i], buckets_[2 * i + 1], {}, &Reading::bytes);
    }
    std::fill(buckets_.begin() + kBuckets / 2, buckets_.end(), kUnused);
  }
  Reading& bucket = buckets_[nanoseconds >> width_log2_];
  if (bytes > bucket.bytes) bucket = {static_cast<double>(nanoseconds) / 1e9, bytes};
}

std::vector<Reading> PeakSeries::readings() const {
  std::vector<Reading> used;
  std::ranges::copy_if(buckets_, std::back_inserter(used),
                       [](const Reading& reading) { return reading.bytes >= 0; });
  return used;
}

}  // namespace dragnet::report
