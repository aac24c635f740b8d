// Files that others wrote, and awkward ones, against their expected.json.
#include <absl/strings/ascii.h>

#include "hp2report/base/refusal.hpp"
#include "hp2report/read/read_profile.hpp"
#include "tests/hp2report/support/command_test.hpp"
#include "tests/hp2report/support/exercise.hpp"

namespace dragnet::test {
namespace {

class Corpus : public CommandTest {
 protected:
  void expect_answers(const std::string& folder) {
    const json answers = json::parse(read_file(folder + "expected.json"));
    ASSERT_GE(answers.size(), 29);
    for (const auto& [name, answer] : answers.items()) {
      SCOPED_TRACE(name);
      const std::string command = "hp2report " + quote(folder + name);
      if (answer["kind"] == "refusal") {
        const std::string line = refusal("hp2report - < " + quote(folder + name));
        EXPECT_THAT(absl::AsciiStrToLower(line),
                    HasSubstr(absl::AsciiStrToLower(answer["mentions"].get<std::string>())));
        continue;
      }
      const Outcome outcome = run(command + " --json");
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      const json found = json::parse(outcome.out);
      for (const auto& [key, value] : answer.items()) EXPECT_EQ(found[key], value) << key;
      EXPECT_EQ(outcome.err.find("read in part") != std::string::npos, found["truncated"]);
      EXPECT_LE(std::ranges::count(output(command + " --no-page"), '\n'), 24);
      exercise(read_file(folder + name));
    }
  }
};

TEST_F(Corpus, AwkwardFilesGiveTheirAnswers) { expect_answers(kAwkward); }

TEST_F(Corpus, PublicFilesGiveTheirAnswers) {
  SKIP_WITHOUT_PUBLIC_CORPUS();
  expect_answers(kPublic);
}

TEST_F(Corpus, GhcPeaksDuringCoreTidy) {
  SKIP_WITHOUT_PUBLIC_CORPUS();
  EXPECT_THAT(output("hp2report --no-page " + quote(kPublic + "ghc-compile.hy.eventlog")),
              HasSubstr("93.0 MB at 7.21 s, during CoreTidy"));
}

TEST_F(Corpus, AnIdThatRunsIntoItsModuleIsNotPartOfIt) {
  SKIP_WITHOUT_PUBLIC_CORPUS();
  const std::string table = output("hp2report --format csv " + quote(kPublic + "purs.prof"));
  EXPECT_THAT(table,
              HasSubstr("parseModuleFromFile.filename,Language.PureScript.Parser.Declarations,"));
  EXPECT_THAT(table, Not(HasSubstr("Declarations1")));
}

TEST_F(Corpus, EveryPrefixGivesAllThatPrecedesTheCut) {
  for (const char* name : {"crlf.hp", "job-quotes.hp", "info-table.hi.eventlog",
                           "shared-leaf.hc.eventlog", "packed.hp.gz", "packed.eventlog.zst",
                           "spaces-in-columns.prof", "json-unescaped-quotes.prof"}) {
    const std::string bytes = read_file(kAwkward + name);
    const report::Profile whole = report::parse_profile(bytes);
    std::size_t censuses = 0;
    for (std::size_t size = 0; size < bytes.size(); size += size < 2500 ? 1 : 101) {
      SCOPED_TRACE(std::string(name) + " cut at " + std::to_string(size));
      if (size % 23 == 0) exercise(bytes.substr(0, size));
      try {
        const report::Profile cut = report::parse_profile(bytes.substr(0, size));
        ASSERT_GE(cut.censuses.size(), censuses);
        censuses = cut.censuses.size();
        for (std::size_t at = 0; at < censuses; ++at)
          ASSERT_EQ(cut.censuses[at].live, whole.censuses[at].live);
        // Only a .hp file can be cut unnoticed, between its censuses.
        ASSERT_TRUE(cut.truncated() || cut.format == report::FileFormat::hp ||
                    size + 2 >= bytes.size());
      } catch (const report::Refusal&) {
        ASSERT_EQ(censuses, 0);
      }
    }
    EXPECT_TRUE(censuses == whole.censuses.size() || std::string_view(name).ends_with(".zst"));
  }
}

}  // namespace
}  // namespace dragnet::test
