// What the launcher, or a service file, tells the preloaded library.
#pragma once

#include <cstdint>

namespace dragnet::native {

namespace variable {
inline constexpr const char* output = "DRAGNET_OUTPUT";
inline constexpr const char* interval = "DRAGNET_INTERVAL";
inline constexpr const char* seed = "DRAGNET_SEED";
inline constexpr const char* samples = "DRAGNET_SAMPLES";
// The process that the launcher started. It alone writes to the output's own name.
inline constexpr const char* launched_pid = "DRAGNET_PID";
}  // namespace variable

inline constexpr double kShortestInterval = 0.001;
inline constexpr double kLongestInterval = 86400;
inline constexpr unsigned kFewestSamples = 64;
inline constexpr unsigned kDefaultSamples = 1024;
inline constexpr unsigned kMostSamples = 8192;

// A child that allocates less gets no log: a shell script would leave thousands.
inline constexpr std::int64_t kWorthALog = 1 << 20;

}  // namespace dragnet::native
