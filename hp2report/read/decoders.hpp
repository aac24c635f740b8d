#pragma once

#include "hp2report/read/input.hpp"

namespace dragnet::report {

// Undoes one layer of gzip or zstd, and then UTF-16, as the first bytes call for.
Input decoded(Input input);

}  // namespace dragnet::report
