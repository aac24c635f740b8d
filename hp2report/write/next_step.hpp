#pragma once

#include <string>

#include "hp2report/analysis/report.hpp"

namespace dragnet::report {

// The command that is most likely to tell more, quoted for a shell; empty if there is none.
std::string next_step(const Report& report);

}  // namespace dragnet::report
