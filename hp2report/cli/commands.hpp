#pragma once

#include "hp2report/cli/options.hpp"

namespace dragnet::report {

enum ExitStatus : int { kReported = 0, kCheckFailed = 1, kUnusable = 2 };

ExitStatus run_command(const Options& options);

}  // namespace dragnet::report
