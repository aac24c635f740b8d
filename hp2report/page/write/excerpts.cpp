#include "hp2report/page/write/excerpts.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <fstream>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report::page {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostExcerpts = 1000;  // of each list of locations
constexpr std::uintmax_t kLargestSourceFile = 16 << 20;
constexpr std::size_t kLongestSourcePath = 4096;
constexpr std::size_t kWidestSourceLine = 200;
constexpr unsigned kLinesBefore = 3;
constexpr unsigned kLinesAfter = 4;

std::string shown_line(std::string_view line) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (line.ends_with('\r')) line.remove_suffix(1);
  const std::string start(line.substr(0, 8 * kWidestSourceLine));
  return keep_start(printable(absl::StrReplaceAll(start, {{"\t", "    "}})), kWidestSourceLine);
}

}  // namespace

Excerpts::Excerpts(const std::string& folder) {
  if (folder.empty()) return;
  std::error_code error;
  folder_ = fs::canonical(folder, error);
  if (error || !fs::is_directory(folder_, error))
    throw Refusal("--source: {} is not a folder", folder);
}

// The program may have been built elsewhere, so folders are dropped from the front of its path.
fs::path Excerpts::find_file(std::string name) const {
  if (name.size() > kLongestSourcePath) return {};
  std::ranges::replace(name, '\\', '/');
  for (std::size_t start = name.find_first_not_of('/'); start != std::string::npos;
       start = name.find_first_not_of('/', name.find('/', start))) {
    std::error_code error;
    fs::path file = fs::canonical(folder_ / name.substr(start), error);
    const bool within = !error && std::ranges::mismatch(folder_, file).in1 == folder_.end();
    if (within && fs::is_regular_file(file, error) &&
        fs::file_size(file, error) <= kLargestSourceFile)
      return file;
  }
  return {};
}

const std::vector<std::string>& Excerpts::lines_of(std::string_view name) {
  const auto [path, new_name] = paths_.try_emplace(std::string(name));
  if (new_name) path->second = find_file(path->first);
  const auto [lines, new_file] = files_.try_emplace(path->second);
  if (new_file) {
    std::ifstream file(path->second);
    for (std::string line; std::getline(file, line);) lines->second.push_back(line);
  }
  return lines->second;
}

void Excerpts::add(const std::vector<std::string_view>& locations) {
  const std::size_t enough = found_.size() + kMostExcerpts;
  for (const std::string_view location : locations) {
    if (folder_.empty() || found_.size() == enough) break;
    const auto [file, line] = source_line(location);
    if (line == 0) continue;
    const std::vector<std::string>& lines = lines_of(file);
    if (line > lines.size()) continue;
    Excerpt excerpt{
        .first = line > kLinesBefore ? line - kLinesBefore : 1, .line = line, .lines = {}};
    const std::size_t last = std::min<std::size_t>(line + kLinesAfter, lines.size());
    for (std::size_t number = excerpt.first; number <= last; ++number)
      excerpt.lines.push_back(shown_line(lines[number - 1]));
    found_.try_emplace(printable(location), std::move(excerpt));
  }
}

}  // namespace dragnet::report::page
