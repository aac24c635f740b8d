#include "hp2report/read/lines.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "hp2report/read/limits.hpp"

namespace dragnet::report {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\x1a'; }

std::string_view trimmed_end(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

Lines::Lines(Input& input) : input_(input) {
  const std::string_view start = input.peek(4096).substr(0, 4096);
  if (start.find('\n') == std::string_view::npos && start.find('\r') != std::string_view::npos) {
    line_end_ = '\r';
  }
}

std::optional<std::string_view> Lines::next() {
  while (input_.fill(1)) {
    std::size_t length = input_.window().find(line_end_);
    for (std::size_t seen = input_.window().size(); length == std::string_view::npos;
         seen = input_.window().size()) {
      limits::require_room(seen, limits::kLineBytes, "bytes in a line");
      if (!input_.fill(seen + 1)) break;
      length = input_.window().find(line_end_, seen);
    }
    ended_ = length != std::string_view::npos;
    const std::string_view line = input_.window().substr(0, length);
    input_.consume(line.size() + (ended_ ? 1 : 0));
    ++number_;
    if (const std::string_view text = trimmed_end(line); !text.empty()) return text;
  }
  return std::nullopt;
}

std::string Lines::damage(std::string_view cause) const {
  const bool stopped = input_.window().empty() && !input_.trouble().empty();
  return fmt::format("line {}: {}", number_, stopped ? input_.trouble() : cause);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return trimmed_end(text);
}

std::string with_plain_spaces(std::string_view text) {
  return absl::StrReplaceAll(absl::string_view(text.data(), text.size()), {{"\xc2\xa0", " "}});
}

std::string_view take_first_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word(text.begin(), std::find_if(text.begin(), text.end(), is_blank));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::string_view take_last_word(std::string_view& text) {
  text = trimmed_end(text);
  const std::string_view word(std::find_if(text.rbegin(), text.rend(), is_blank).base(),
                              text.end());
  text = trimmed_end(text.substr(0, text.size() - word.size()));
  return word;
}

std::optional<double> parse_decimal(std::string_view word) {
  char copy[64];
  if (word.empty() || word.size() > sizeof copy) return std::nullopt;
  const char* end = std::replace_copy(word.begin(), word.end(), copy, ',', '.');
  double value = 0;
  const auto [stop, error] = std::from_chars(copy, end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> parse_whole(std::string_view word, int base) {
  std::uint64_t value = 0;
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace dragnet::report
