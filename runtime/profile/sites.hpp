// The table of sites. An info id is also the site's address in profiles, so that it is the same in
// every run.
#pragma once

#include "runtime/process.hpp"

namespace dragnet::runtime {

// Its bands under -hi, -hd, -hy and -hT.
profiler::Site describe_site(InfoId id);

}  // namespace dragnet::runtime
