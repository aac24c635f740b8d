// Starting the runtime.
//
//   int main(int argc, char** argv) {
//     return dragnet::run(argc, argv, [](const dragnet::Arguments& arguments) { ...; return 0; });
//   }
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "dragnet/detail/hot.hpp"

namespace dragnet {

// The command line after the program's name, without the runtime's flags.
using Arguments = std::vector<std::string>;

// The two builds differ in every header, so mixing them must fail to link.
#if DRAGNET_PROFILING
inline namespace profiling_build {
#else
inline namespace plain_build {
#endif

// Runs `body`, completes the logs and returns its exit code. An exception that escapes is printed,
// and gives 1. Call one of these once.
//
// Passing the command line opts in to +RTS flags and GHCRTS, which override `default_flags`.
int run(int argc, char** argv, const std::function<int(const Arguments&)>& body,
        std::string_view default_flags = {});
// Takes no flags from the user.
int run(const std::function<int()>& body, std::string_view flags = {});

}  // inline namespace
}  // namespace dragnet
