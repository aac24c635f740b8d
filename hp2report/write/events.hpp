#pragma once

#include <string>

#include "hp2report/analysis/selection.hpp"
#include "hp2report/read/input.hpp"
#include "hp2report/write/output.hpp"

namespace dragnet::report {

// Prints a log's events in time order, one a line, as far as the selection's range and name filter
// let them through. Returns where and why reading stopped early, or nothing.
std::string write_events(Input& input, const Selection& selection, Output& out);

}  // namespace dragnet::report
