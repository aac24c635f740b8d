#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "dragnet/detail/tally.hpp"

namespace dragnet::profiler {

using detail::CellId;
using detail::Era;
using detail::EraWord;
using detail::StackId;
using CostCentreId = std::uint32_t;
using SiteId = std::uint32_t;
using RetainerSetId = std::uint32_t;

// Since the profiler started.
using Time = std::chrono::nanoseconds;

// Of each kind of id.
inline constexpr std::size_t kMaxIds = std::size_t{1} << 22;
inline constexpr Era kLastEra = (Era{1} << 31) - 2;

// The profile cannot go on. The heap that catches this stops the profiler and runs on.
struct LimitReached : std::length_error {
  using std::length_error::length_error;
};

}  // namespace dragnet::profiler
