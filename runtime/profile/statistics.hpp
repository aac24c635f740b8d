#pragma once

#include <string>
#include <vector>

#include "runtime/threads/capability.hpp"

namespace dragnet::runtime {

// The text of -s or -t, with GHC's wording and keys for the figures that exist here. A "GC" is a
// pass over the whole heap.
std::string statistics_report(const std::vector<const Capability*>& capabilities,
                              unsigned censuses);

}  // namespace dragnet::runtime
