// Paragraphs and tables for a terminal. Everything that passes through is made printable.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hp2report/analysis/report.hpp"

namespace dragnet::report {

struct Terminal {
  std::size_t columns = 100;
  std::size_t rows = 24;
  bool colour = false;
};

enum class Ink { plain, bold, dim, red, yellow, green, cyan };

enum class Fit {
  number,      // to the right, never cut
  word,        // to the left, never cut
  keep_start,  // cut at the end if the table is too wide
  keep_end,
  aside,  // cut at the end, and before the others
};

struct TableColumn {
  std::string heading;
  Fit fit = Fit::number;
  std::vector<std::string> cells{};
};

class Screen {
 public:
  explicit Screen(const Terminal& terminal) : terminal_(terminal) {}

  // One line of parts, cut to the width.
  void line(std::initializer_list<std::pair<std::string_view, Ink>> parts);
  // A tag, and text that is wrapped beside it.
  void paragraph(std::string_view tag, Ink ink, std::string_view text, Ink text_ink = Ink::plain);
  // The same, unwrapped, so that it can be copied.
  void command(std::string_view tag, std::string_view text);
  void finding(const Finding& finding);
  // A column of empty cells is left out.
  void table(std::vector<TableColumn> columns);
  // A blank line, unless there is one.
  void gap();

  [[nodiscard]] std::size_t rows_used() const;
  [[nodiscard]] const Terminal& terminal() const { return terminal_; }
  [[nodiscard]] std::string text() const;

 private:
  void write(std::string_view text, Ink ink);

  Terminal terminal_;
  std::string text_;
};

// One block character for each value, from 0 to `top`.
std::string sparkline(std::span<const double> values, double top);

}  // namespace dragnet::report
