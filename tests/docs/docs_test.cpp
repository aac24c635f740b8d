// The docs' commands, code and links.
#include <absl/strings/str_replace.h>

#include <regex>

#include "tests/runtime/profiles.hpp"

namespace dragnet::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const fs::path kRoot = DRAGNET_SOURCE_DIR;

class Docs : public InFolder {
 protected:
  // Runs each `$ ` line of the console blocks. Figures vary, but the lines that are blamed do not.
  int run_sessions(const fs::path& page) {
    const std::regex blamed(R"(^(LEAK|WASTE) +(\w+ \(\w+\.cpp:\d+\)))");
    int commands = 0;
    bool in_session = false;
    std::string output;
    for (const std::string& line : split(read_file(kRoot / page), '\n')) {
      std::smatch shown;
      if (line.starts_with("```")) {
        in_session = line == "```console";
      } else if (in_session && line.starts_with("$ ")) {
        output = output_of(line.substr(2) + " 2>&1");
        ++commands;
      } else if (in_session && std::regex_search(line, shown, blamed)) {
        EXPECT_THAT(output, HasSubstr(shown[2])) << page;
      }
    }
    return commands;
  }
};

TEST_F(Docs, TheReadmesCommandsBlameTheLinesThatItShows) {
  EXPECT_GE(run_sessions("README.md"), 3);
}

TEST_F(Docs, TheHuntGoesAsDescribed) { EXPECT_GE(run_sessions("docs/hunt.md"), 10); }

TEST_F(Docs, TheNativeGuideFindsAndFixesItsWaste) { EXPECT_GE(run_sessions("docs/native.md"), 4); }

TEST_F(Docs, TheHaskellGuidesCommandsRun) {
  if (!installed("ghc")) GTEST_SKIP() << "ghc is not installed";
  const std::string service = quote(DRAGNET_SOURCE_DIR "/tests/hp2report/data/Service.hs");
  output_of("ghc -v0 -O -prof -fprof-auto-top -eventlog -rtsopts -outputdir . -o Main " + service +
            " && ./Main strict-counter 60000 +RTS -hc -p -l -i0 -A8m"
            " && cp Main.eventlog before.eventlog && cp Main.eventlog after.eventlog");
  int commands = 0;
  for (const std::string& line : split(read_file(kRoot / "docs/haskell.md"), '\n')) {
    if (!line.starts_with("hp2report ")) continue;
    // The guide's times and names are those of a longer program.
    output_of(absl::StrReplaceAll(line, {{"--from 2", "--from 0"}, {"Parser", "main"}}));
    ++commands;
  }
  EXPECT_GE(commands, 10);
}

TEST_F(Docs, TheEmbeddingGuidesProgramRuns) {
  EXPECT_EQ(output_of("embedding-guide +RTS -hi -l"), "");
  EXPECT_THAT(output_of("hp2report embedding-guide.eventlog --only drag --format csv"),
              HasSubstr("hoard,pool.c:8,4096"));
}

TEST_F(Docs, TheRuntimeGuidesProgramRuns) {
  EXPECT_EQ(output_of("runtime-guide +RTS -hi -l"), "333833500\n");
  EXPECT_THAT(output_of("hp2report runtime-guide.eventlog --json"), HasSubstr("guide.cpp:"));
}

TEST_F(Docs, LinksLeadToFiles) {
  std::vector<fs::path> pages{kRoot / "README.md", kRoot / "CHANGELOG.md"};
  for (const fs::path& page : fs::directory_iterator(kRoot / "docs")) {
    if (page.extension() == ".md") pages.push_back(page);
  }
  const std::regex link(R"(\]\(([\w./-]+)(#[\w-]+)?\))");
  for (const fs::path& page : pages) {
    const std::string text = read_file(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
      EXPECT_TRUE(fs::exists(page.parent_path() / (*found)[1].str()))
          << page << ": " << found->str();
    }
  }
}

}  // namespace
}  // namespace dragnet::test
