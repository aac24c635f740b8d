#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace dragnet::profiler {

// So that the six fields of an IPE record fit one event.
inline constexpr std::size_t kLongestName = 8192;

// At most `limit` bytes, ending between characters.
std::string_view cut_utf8(std::string_view text, std::size_t limit);

// Valid UTF-8 without NULs, which is all that ghc-events can read.
std::string log_text(std::string_view text, std::size_t limit = kLongestName);

// The local time as GHC's reports give it: "Sat Jan  2 17:36 2027".
std::string report_date();

// Writes "PROGRAM: MESSAGE" to standard error, with no buffer in between.
void complain(std::string_view program, std::string_view message);

}  // namespace dragnet::profiler
