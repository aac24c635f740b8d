// Past these, a file is refused. They are listed in docs/hp2report.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report::limits {

inline constexpr std::size_t kDefinitions = std::size_t{1} << 22;  // of each kind
inline constexpr std::size_t kCensuses = std::size_t{1} << 23;
inline constexpr std::size_t kPendingRows = std::size_t{1} << 23;  // in one census or batch
inline constexpr std::size_t kLineBytes = std::size_t{1} << 22;
inline constexpr std::size_t kStackDepth = 10'000;
inline constexpr std::size_t kCapabilities = 4096;

// A compressed file may unpack to this much, plus so many times its own size.
inline constexpr std::uint64_t kUnpackedBytes = std::uint64_t{1} << 27;
inline constexpr std::uint64_t kUnpackRatio = 400;

// No heap is this large, and sums of such figures still fit in 64 bits.
inline constexpr std::int64_t kBytes = std::int64_t{1} << 60;

// Call it before adding one more to `count`.
inline void require_room(std::size_t count, std::size_t limit, std::string_view things) {
  if (count >= limit) [[unlikely]] {
    throw Refusal("it has more than {} {}, which is the limit", show_count(limit), things);
  }
}

}  // namespace dragnet::report::limits
