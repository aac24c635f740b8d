// The native side of hp2report: between reading and grouping, addresses become functions and lines.
#pragma once

#include "hp2report/analysis/report.hpp"
#include "hp2report/model/profile.hpp"
#include "hp2report/native/options.hpp"

namespace dragnet::report::native {

// A site with less than this share of all byte-seconds is rolled up.
inline constexpr double kSmallSite = 0.05;

// Leaves any other profile as it is, and refuses the options for one.
void prepare(Profile& profile, const Options& options);

void add_findings(Report& report);

}  // namespace dragnet::report::native
