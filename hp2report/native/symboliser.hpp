// Names a log's frames from the files on this machine. It never uses the network.
#pragma once

#include <string>
#include <vector>

#include "hp2report/native/native_log.hpp"

namespace dragnet::report::native {

// Gives a name to each frame about which the files say more than the log does. A file whose build
// id differs from the logged one is not used. `debug_folders` are searched before /usr/lib/debug.
void name_frames(NativeLog& log, const std::vector<std::string>& debug_folders);

}  // namespace dragnet::report::native
