#include "hp2report/write/terminal.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

constexpr std::size_t kTagColumns = 7;
constexpr std::size_t kGutter = 2;

std::vector<std::size_t> fitted_widths(const std::vector<TableColumn>& columns, std::size_t room) {
  constexpr std::size_t kNarrowest = 12;
  std::vector<std::size_t> widths;
  std::size_t total = 0;
  for (const TableColumn& column : columns) {
    std::size_t width = columns_of(column.heading);
    for (const std::string& cell : column.cells) width = std::max(width, columns_of(cell));
    widths.push_back(std::min(width, room));
    total += kGutter + widths.back();
  }
  for (; total > room; --total) {
    std::size_t widest = 0;
    std::size_t most = 0;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const std::size_t weighed = widths[at] * (columns[at].fit == Fit::aside ? 2 : 1);
      if (columns[at].fit < Fit::keep_start || widths[at] <= kNarrowest || weighed <= most)
        continue;
      widest = at;
      most = weighed;
    }
    if (most == 0) break;
    --widths[widest];
  }
  return widths;
}

}  // namespace

void Screen::write(std::string_view text, Ink ink) {
  constexpr std::array kCodes = {"", "1", "2", "1;31", "1;33", "1;32", "1;36"};
  if (terminal_.colour && ink != Ink::plain) {
    text_ += fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(ink)], text);
  } else {
    text_ += text;
  }
}

void Screen::line(std::initializer_list<std::pair<std::string_view, Ink>> parts) {
  std::size_t room = terminal_.columns;
  for (const auto& [text, ink] : parts) {
    if (text.empty() || room <= kGutter) continue;
    if (room < terminal_.columns) {
      text_.append(kGutter, ' ');
      room -= kGutter;
    }
    const std::string shown = keep_start(printable(text), room);
    room -= columns_of(shown);
    write(shown, ink);
  }
  text_ += '\n';
}

void Screen::paragraph(std::string_view tag, Ink ink, std::string_view text, Ink text_ink) {
  const std::size_t room = terminal_.columns - kTagColumns;
  std::string row;
  const auto end_row = [&] {
    write(tag, tag.empty() ? Ink::plain : ink);
    text_.append(kTagColumns - std::exchange(tag, "").size(), ' ');
    write(std::exchange(row, ""), text_ink);
    text_ += '\n';
  };
  const std::vector<std::string> words = absl::StrSplit(printable(text), ' ', absl::SkipEmpty());
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::string word = words[at];
    // A figure stays with its unit.
    if (absl::ascii_isdigit(word.back()) && at + 1 < words.size() && words[at + 1].size() <= 5)
      word += ' ' + words[++at];
    if (!row.empty() && columns_of(row) + 1 + columns_of(word) > room) end_row();
    row.append(row.empty() ? "" : " ").append(keep_start(word, room));
  }
  if (!row.empty()) end_row();
}

void Screen::command(std::string_view tag, std::string_view text) {
  write(tag, Ink::bold);
  text_.append(kTagColumns - tag.size(), ' ').append(printable(text)).append(1, '\n');
}

void Screen::finding(const Finding& finding) {
  constexpr std::pair<std::string_view, Ink> kTags[] = {
      {"LEAK", Ink::red},   {"THUNKS", Ink::yellow}, {"WASTE", Ink::yellow},
      {"PEAK", Ink::cyan},  {"MEMORY", Ink::yellow}, {"HOT", Ink::cyan},
      {"CORES", Ink::cyan}, {"NOTE", Ink::bold}};
  static_assert(std::size(kTags) == kFindingNames.size());
  const auto [tag, ink] = kTags[static_cast<std::size_t>(finding.kind)];
  paragraph(tag, ink, finding.text);
  paragraph("", ink, finding.advice, Ink::dim);
}

void Screen::table(std::vector<TableColumn> columns) {
  std::erase_if(columns, [](const TableColumn& column) {
    return std::ranges::all_of(column.cells, &std::string::empty);
  });
  if (columns.empty()) return;
  for (TableColumn& column : columns) {
    for (std::string& cell : column.cells) cell = printable(cell);
    column.cells.insert(column.cells.begin(), column.heading);
  }
  const std::vector<std::size_t> widths = fitted_widths(columns, terminal_.columns);
  for (std::size_t row = 0; row < columns[0].cells.size(); ++row) {
    std::string text;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const Fit fit = columns[at].fit;
      const std::string cell =
          (fit == Fit::keep_end ? keep_end : keep_start)(columns[at].cells[row], widths[at]);
      const std::string padding(widths[at] - columns_of(cell), ' ');
      text.append(kGutter, ' ').append(fit == Fit::number ? padding + cell : cell + padding);
    }
    absl::StripTrailingAsciiWhitespace(&text);
    write(text, row == 0 ? Ink::dim : Ink::plain);
    text_ += '\n';
  }
}

void Screen::gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

std::size_t Screen::rows_used() const {
  return static_cast<std::size_t>(std::ranges::count(text_, '\n'));
}

std::string Screen::text() const {
  return text_.ends_with("\n\n") ? text_.substr(0, text_.size() - 1) : text_;
}

std::string sparkline(std::span<const double> values, double top) {
  constexpr std::array kBlocks = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string chart;
  for (const double value : values) {
    const double share = top > 0 ? std::clamp(value / top, 0.0, 1.0) : 0;
    chart += kBlocks[static_cast<std::size_t>(std::lround(share * (kBlocks.size() - 1)))];
  }
  return chart;
}

}  // namespace dragnet::report
