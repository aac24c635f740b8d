#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "dragnet/detail/tally.hpp"
#include "runtime/native/pages/region.hpp"
#include "runtime/native/stacks/frames.hpp"

namespace dragnet::native {

using Clock = std::chrono::steady_clock;

// One page of a sampled block, standing for a share of the block's weight.
struct WatchedPage {
  Address address = 0;
  double share = 1;
  std::int64_t bytes = 0;  // its weight in the ledger
  detail::EraWord word{};
  bool touched = false;  // at the last scan
  bool built = false;    // see Note [What counts as use] in session/recording.hpp
  Clock::time_point active_at{};
};

struct Sample {
  std::size_t size = 0;
  double probability = 1;
  std::vector<FrameId> stack;  // innermost first
  std::uint32_t phase = 0;
  std::vector<WatchedPage> pages;  // in rising order
  // The leading bytes that count as filled at birth, whether or not a touch is seen.
  std::size_t filled = 0;
  // Holds a small block's place in the plain heap, so that its neighbours lie where they would
  // have. Gaps in a regular layout defeat the prefetcher, which cost a Python workload 5%.
  void* stand_in = nullptr;

  Clock::time_point born_at{};
  bool scanned = false;
  // Set while a freed block is kept for one more scan.
  std::optional<Clock::time_point> freed_at{};

  detail::CellId cell = 0;
  std::size_t size_in_ledger = 0;  // trails `size` after a realloc in place

  [[nodiscard]] std::int64_t weight() const {
    return static_cast<std::int64_t>(static_cast<double>(size) / probability);
  }
};

// By the address of the block.
using Samples = std::map<Address, Sample>;

}  // namespace dragnet::native
