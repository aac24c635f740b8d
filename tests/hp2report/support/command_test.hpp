#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/hp2report/support/logs.hpp"
#include "tests/support/command.hpp"
#include "tests/support/scratch.hpp"

namespace dragnet::test {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

using testing::Not;

inline const std::string kAwkward = DRAGNET_SOURCE_DIR "/tests/hp2report/data/awkward/";
inline const std::string kPublic = DRAGNET_SOURCE_DIR "/../shared/corpus/public/";

#define SKIP_WITHOUT_PUBLIC_CORPUS() \
  if (!std::filesystem::exists(kPublic)) GTEST_SKIP() << "there is no corpus in " << kPublic

// Runs hp2report in a folder of its own.
class CommandTest : public testing::Test {
 protected:
  void write(std::string_view name, std::string_view bytes) const {
    write_file(folder_ / name, bytes);
  }
  [[nodiscard]] std::string read(std::string_view name) const { return read_file(folder_ / name); }
  [[nodiscard]] Outcome run(const std::string& command) const {
    return shell(command, folder_.path());
  }

  // The output of a command that must succeed.
  std::string output(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  [[nodiscard]] json report(const std::string& arguments) const {
    return json::parse(output("hp2report " + arguments + " --json"));
  }

  // The one line of a call that must be refused.
  [[nodiscard]] std::string refusal(const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_EQ(outcome.err.find('\n'), outcome.err.size() - 1) << outcome.err;
    return outcome.err;
  }

  static std::vector<std::string> names(const json& list) {
    std::vector<std::string> found;
    for (const json& entry : list) found.push_back(entry.at("name"));
    return found;
  }

 private:
  Scratch folder_;
};

}  // namespace dragnet::test
