// Running the test programs and reading what they wrote.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/command.hpp"
#include "tests/support/scratch.hpp"

namespace dragnet::test {

using Census = std::map<std::string, long>;

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// The samples of a .hp file, without their empty bands or the ids before their labels.
inline std::vector<Census> censuses_in(const std::string& hp) {
  std::vector<Census> censuses;
  for (const std::string& line : split(hp, '\n')) {
    const std::size_t tab = line.find('\t');
    if (line.starts_with("BEGIN_SAMPLE")) censuses.emplace_back();
    if (tab == line.npos || line.ends_with("\t0")) continue;
    const std::size_t start = line[0] == '(' ? line.find(')') + 1 : 0;
    censuses.back()[line.substr(start, tab - start)] += std::stol(line.substr(tab + 1));
  }
  return censuses;
}

// A test that runs commands in a folder of its own.
class InFolder : public testing::Test {
 protected:
  Outcome run(const std::string& command) { return shell(command, folder_.path()); }

  // The output of a command that must succeed.
  std::string output_of(const std::string& command) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.out;
  }

  std::string file(const std::string& name) { return read_file(folder_ / name); }

  // Without the empty samples that begin and end the file.
  std::vector<Census> censuses_of(const std::string& name) {
    const std::vector<Census> all = censuses_in(file(name));
    if (all.size() < 2) return {};
    return {all.begin() + 1, all.end() - 1};
  }

  // As ghc-events prints them. `inc` is the mode that fails on a bad log.
  std::string events_of(const std::string& log) { return output_of("ghc-events inc " + log); }

 private:
  Scratch folder_;
};

}  // namespace dragnet::test
