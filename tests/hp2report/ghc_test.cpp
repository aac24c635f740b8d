// Profiles that GHC writes during the test, and GHC's own tools as oracles.
#include <fmt/core.h>

#include "tests/hp2report/support/command_test.hpp"

namespace dragnet::test {
namespace {

class Ghc : public CommandTest {
 protected:
  void SetUp() override {
    if (!installed("ghc")) GTEST_SKIP() << "ghc is not installed";
    output("ghc -v0 -O -prof -fprof-auto-top -eventlog -rtsopts -outputdir . -o service " +
           quote(DRAGNET_SOURCE_DIR "/tests/hp2report/data/Service.hs"));
  }

  // A census at every collection, so that their number does not depend on the machine.
  void profile(const std::string& form, const std::string& flags) const {
    output(fmt::format("./service {} 60000 +RTS {} -i0 -A8m -l", form, flags));
  }
};

TEST_F(Ghc, LeakyAndHealthyProgramsAreToldApart) {
  const std::map<std::string, std::vector<std::string>> leaks_of = {
      {"lazy-counter", {"countLazily"}},
      {"growing-cache", {"remember"}},
      {"strict-counter", {}},
      {"bounded-cache", {}},
      {"batches", {}}};
  for (const auto& [form, leaks] : leaks_of) {
    profile(form, "-hc");
    for (const char* file : {"service.eventlog", "service.hp"}) {
      EXPECT_EQ(names(report(fmt::format("{} --by cost-centre", file))["leaks"]), leaks)
          << form << ", " << file;
    }
  }
}

TEST_F(Ghc, TheEventlogAndTheHpFileOfOneRunAgree) {
  for (const char* flags : {"-hT", "-hm", "-hy", "-hd"}) {
    SCOPED_TRACE(flags);
    profile("batches", flags);
    const json log = report("service.eventlog");
    const json hp = report("service.hp");
    for (const char* key : {"view", "bands", "peak_bytes"}) EXPECT_EQ(log[key], hp[key]) << key;
    EXPECT_EQ(log["samples"].get<int>() + 2, hp["samples"]);
  }
}

TEST_F(Ghc, GhcsToolsAgreeWithOurEventsAndExports) {
  profile("growing-cache", "-hc");
  const std::string events = output("ghc-events inc service.eventlog | grep -cE '^[0-9]+: '");
  EXPECT_EQ(output("hp2report events service.eventlog | wc -l"), events);
  EXPECT_EQ(report("service.eventlog")["events"].dump() + '\n', events);
  output("hp2report service.eventlog --by module -o modules.hp; hp2ps -t0 modules.hp");
  EXPECT_THAT(
      read("modules.aux"),
      HasSubstr(fmt::format("Y_RANGE {}.00", report("service.eventlog")["peak_bytes"].dump())));
}

TEST_F(Ghc, EveryFormOfTimeProfileGivesTheSameEntries) {
  for (const char* flag : {"-p", "-P", "-pa", "-pj"}) {
    output(fmt::format("./service growing-cache 5000 +RTS {}", flag));
    const json found = report("service.prof --match remember");
    EXPECT_EQ(found["hottest_by_alloc"][0]["entries"], 5000) << flag;
    EXPECT_EQ(found["truncated"], false) << flag;
  }
}

TEST_F(Ghc, ATimeProfileCopiedFromAWebPageReadsTheSame) {
  output("./service growing-cache 5000 +RTS -p");
  const json clean = report("- < service.prof");
  for (const char* script : {R"(s/ /\xc2\xa0/g)", R"(s/  /\xc2\xa0 /g; s/^$/\xc2\xa0/)"}) {
    output(fmt::format("sed '{}' service.prof > copied", script));
    EXPECT_EQ(report("- < copied"), clean) << script;
  }
}

}  // namespace
}  // namespace dragnet::test
