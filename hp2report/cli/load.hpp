// From a path to a report.
#pragma once

#include <string>

#include "hp2report/analysis/report.hpp"
#include "hp2report/cli/options.hpp"

namespace dragnet::report {

Profile load_profile(const std::string& path, const Options& options);
Report report_on(const Profile& profile, const Options& options);

// Says on standard error what was wrong with the file.
void warn_about(const Profile& profile);

}  // namespace dragnet::report
