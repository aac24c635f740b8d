// GHC's flags, as they apply to a heap of which the profiler sees only births, uses and deaths.
#pragma once

#include <string>

#include "profiler/flags.hpp"

namespace dragnet::embed {

std::string program_name(const int* argc, char** argv);

// Takes the runtime's flags out of the arguments, if there are any. Throws FlagError.
profiler::Flags read_host_flags(int* argc, char** argv, std::string_view defaults,
                                bool reports_use);

}  // namespace dragnet::embed
