#pragma once

#include <functional>
#include <string>

#include "hp2report/cli/options.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

// Reads a file again whenever it has grown, and shows each state to `interim`, until its program
// has ended or the user interrupts. Returns the last state. A pipe is read to its end.
Profile follow(const std::string& path, const Options& options,
               const std::function<void(const Profile&)>& interim);

}  // namespace dragnet::report
