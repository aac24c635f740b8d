#include "hp2report/base/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace dragnet::report {
namespace {

struct Character {
  std::size_t bytes;
  std::int32_t code;  // negative for a stray byte
};

Character first_character(std::string_view text) {
  std::int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &code);
  return bytes > 0 ? Character{static_cast<std::size_t>(bytes), code} : Character{1, -1};
}

// Controls drive a terminal, direction overrides reorder a line, and XML forbids U+FFFE and U+FFFF.
bool is_safe(std::int32_t code) {
  const auto within = [code](std::int32_t low, std::int32_t high) {
    return low <= code && code <= high;
  };
  return code >= 0x20 && !within(0x7F, 0x9F) && !within(0x2028, 0x202E) &&
         !within(0x2066, 0x2069) && !within(0xFFFE, 0xFFFF);
}

// The length in bytes of the longest start of `text` that fits.
std::size_t bytes_within(std::string_view text, std::size_t columns) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const Character next = first_character(text.substr(bytes));
    const auto width = static_cast<std::size_t>(next.code < 0 ? 1 : utf8proc_charwidth(next.code));
    if (width > columns) break;
    columns -= width;
    bytes += next.bytes;
  }
  return bytes;
}

}  // namespace

std::string show_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; std::abs(bytes) >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  const int decimals = unit == 0 || std::abs(bytes) >= 99.95 ? 0 : std::abs(bytes) >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f} {}", bytes, decimals, kUnits[unit]);
}

std::string show_change(double bytes) { return (bytes > 0 ? "+" : "") + show_bytes(bytes); }

std::string show_growth(double before, double after) {
  if (before <= 0) return "new";
  if (after >= 10 * before) return fmt::format("×{:.0f}", after / before);
  const double percent = std::max(100 * (after - before) / before, after > 0 ? -99.9 : -100);
  return fmt::format("{:+.{}f}%", percent,
                     std::abs(percent) < 10 || (percent < -99 && after > 0) ? 1 : 0);
}

std::string show_seconds(double seconds) {
  const int decimals = seconds >= 100                   ? 1
                       : seconds >= 0.1 || seconds == 0 ? 2
                       : seconds >= 0.01                ? 3
                                                        : 4;
  return fmt::format("{:.{}f} s", seconds, decimals);
}

std::string show_duration(double seconds) {
  if (seconds >= 0.9995 || seconds == 0) return show_seconds(seconds);
  if (seconds >= 0.0009995) return fmt::format("{:.3g} ms", seconds * 1e3);
  return fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string show_share(double fraction) {
  if (fraction > 0 && fraction < 0.005) return "<1%";
  return fmt::format("{:.0f}%", 100 * fraction);
}

std::string show_count(std::uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", show_count(count / 1000), count % 1000);
}

std::string show_count(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", show_count(count), count == 1 ? one : many);
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string safe;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (is_safe(next.code)) {
      safe += text.substr(0, next.bytes);
    } else {
      for (const char byte : text.substr(0, next.bytes)) {
        safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
      }
    }
    text.remove_prefix(next.bytes);
  }
  return safe;
}

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    columns += static_cast<std::size_t>(next.code < 0 ? 1 : utf8proc_charwidth(next.code));
    text.remove_prefix(next.bytes);
  }
  return columns;
}

std::string keep_start(std::string_view text, std::size_t columns) {
  if (bytes_within(text, columns) == text.size()) return std::string(text);
  return std::string(text.substr(0, bytes_within(text, std::max<std::size_t>(columns, 1) - 1))) +
         "…";
}

std::string keep_end(std::string_view text, std::size_t columns) {
  const std::size_t width = columns_of(text);
  if (width <= columns) return std::string(text);
  text.remove_prefix(bytes_within(text, width - columns + 1));
  // The cut fell inside a wide character.
  if (!text.empty() && columns_of(text) >= columns) text.remove_prefix(first_character(text).bytes);
  return "…" + std::string(text);
}

SourceLine source_line(std::string_view location) {
  const std::size_t span = location.find_last_not_of("0123456789:,-()") + 1;
  const std::size_t colon = location.find(':', span);
  if (colon == std::string_view::npos) return {location};
  std::string_view digits = location.substr(colon + 1);
  if (digits.starts_with('(')) digits.remove_prefix(1);
  unsigned line = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), line);
  return {location.substr(0, colon), line};
}

std::string short_location(std::string_view location) {
  const SourceLine place = source_line(location);
  const std::string_view file = place.file.substr(place.file.find_last_of("/\\") + 1);
  return place.line == 0 ? std::string(file) : fmt::format("{}:{}", file, place.line);
}

}  // namespace dragnet::report
