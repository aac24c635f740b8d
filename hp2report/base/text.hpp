// Figures and other people's text, made fit to show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace dragnet::report {

std::string show_bytes(double bytes);                  // "93.0 MB", in powers of 1000
std::string show_change(double bytes);                 // "+93.0 MB"
std::string show_growth(double before, double after);  // "+12%"
std::string show_seconds(double seconds);              // "0.60 s"
std::string show_duration(double seconds);             // "12 ms"
std::string show_share(double fraction);               // "36%"
std::string show_count(std::uint64_t count);           // "14,032"
std::string show_count(std::uint64_t count, std::string_view one, std::string_view many);

// Valid UTF-8 on one line: control characters and stray bytes are spelt as \xNN.
std::string printable(std::string_view text);

// The rest take printable text, and measure it in terminal columns.
std::size_t columns_of(std::string_view text);
std::string keep_start(std::string_view text, std::size_t columns);
std::string keep_end(std::string_view text, std::size_t columns);

// "src/Agg.hs:37:5-20" and "src/Agg.hs:(37,5)-(39,2)" are line 37 of "src/Agg.hs".
struct SourceLine {
  std::string_view file;
  unsigned line = 0;  // 0 when the location has none
};
SourceLine source_line(std::string_view location);

// "Agg.hs:37".
std::string short_location(std::string_view location);

}  // namespace dragnet::report
