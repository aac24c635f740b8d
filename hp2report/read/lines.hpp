// What the readers of text share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hp2report/read/input.hpp"

namespace dragnet::report {

class Lines {
 public:
  explicit Lines(Input& input);

  // The next line that is not blank, without white space at its end. It lasts until the next call.
  std::optional<std::string_view> next();
  // Whether that line had its line end.
  [[nodiscard]] bool ended() const { return ended_; }
  // For a reader that takes lines from the input itself.
  void count(std::uint64_t lines) { number_ += lines; }

  // "line 12: " and the cause, unless the input knows a better one.
  [[nodiscard]] std::string damage(std::string_view cause) const;
  [[nodiscard]] std::uint64_t number() const { return number_; }

 private:
  Input& input_;
  char line_end_ = '\n';
  bool ended_ = true;
  std::uint64_t number_ = 0;
};

std::string_view trimmed(std::string_view text);
// A table that is copied from a web page or a mail has no-break spaces.
std::string with_plain_spaces(std::string_view text);
// These remove a word from `text`, with the white space around it.
std::string_view take_first_word(std::string_view& text);
std::string_view take_last_word(std::string_view& text);

// A finite number, with a point or a comma.
std::optional<double> parse_decimal(std::string_view word);
std::optional<std::uint64_t> parse_whole(std::string_view word, int base = 10);

}  // namespace dragnet::report
