// Lines of source around the locations that a page names.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dragnet::report::page {

struct Excerpt {
  unsigned first = 0;  // the number of `lines[0]`
  unsigned line = 0;   // the one that the location names
  std::vector<std::string> lines;
};

// A profile can name any path and its page gets passed around, so only files that really lie
// within the folder are read.
class Excerpts {
 public:
  // With an empty folder it finds nothing. Refuses one that is not there.
  explicit Excerpts(const std::string& folder);

  // Looks the locations up in order, until it has enough of them.
  void add(const std::vector<std::string_view>& locations);

  // By printable location.
  [[nodiscard]] const std::map<std::string, Excerpt>& found() const { return found_; }

 private:
  [[nodiscard]] std::filesystem::path find_file(std::string name) const;
  const std::vector<std::string>& lines_of(std::string_view name);

  std::filesystem::path folder_;
  std::map<std::string, std::filesystem::path> paths_;  // by the name that the profile gives
  std::map<std::filesystem::path, std::vector<std::string>> files_;
  std::map<std::string, Excerpt> found_;
};

}  // namespace dragnet::report::page
