#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "hp2report/model/profile.hpp"

namespace dragnet::report {

// Bytes read so far, and the size of the file, which is 0 for a pipe.
using ProgressHook = std::function<void(std::uint64_t done, std::uint64_t total)>;

// Reads any supported format, told by its content. "-" is standard input. A damaged file gives
// all that precedes the damage; one that gives nothing is refused.
Profile read_profile(const std::string& path, const ProgressHook& progress = {});

// The same for a file's bytes.
Profile parse_profile(std::string_view bytes);

}  // namespace dragnet::report
