#pragma once

#include <string>

#include "hp2report/model/profile.hpp"
#include "hp2report/native/native_log.hpp"

namespace dragnet::report::native {

// Whether a running program is writing this log.
bool is_being_written(const std::string& path);

// Adds the newly named frames to the end of the profile's file, so that it needs no binary. GHC's
// tools get them too, as cost centres and IPE records. The profile is as it was read. Refuses a
// file that is packed, still being written or not writable, and leaves it as it was.
void save_names(const Profile& profile, const NativeLog& log);

}  // namespace dragnet::report::native
