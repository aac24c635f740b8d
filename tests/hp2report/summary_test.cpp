// Selections, findings, and the command line.
#include <fmt/core.h>

#include "tests/hp2report/support/command_test.hpp"

namespace dragnet::test {
namespace {

class Summary : public CommandTest {
 protected:
  void SetUp() override {
    write("x.hp", hp_file({{"early", {900, 800, 10, 10}},
                           {"late", {10, 10, 400, 700}},
                           {"[]", {300, 300, 300, 300}}}));
  }
};

TEST_F(Summary, ByteSecondsAreTheAreaByTrapezoids) {
  const json early = report("x.hp")["top"][0];
  EXPECT_EQ(early["byte_seconds"], 900 + 800 + 10 + 10 / 2);
  EXPECT_EQ(early["peak_time"], 1);
}

TEST_F(Summary, ARangeOrANameRanksAgain) {
  const json late = report("x.hp --from 2.5 --to 4s");
  EXPECT_EQ(late["peak_bytes"], 1010);
  EXPECT_EQ(late["top_band"], "late");
  EXPECT_EQ(report("x.hp --match '[]'")["peak_bytes"], 300);
  EXPECT_THAT(names(report("x.hp --hide early --hide '[]'")["top"]), ElementsAre("late"));
  EXPECT_THAT(refusal("hp2report x.hp --from 7"), HasSubstr("no census lies between"));
}

TEST_F(Summary, BandsAreChosenAndOrderedAsInEventlog2html) {
  EXPECT_THAT(names(report("x.hp --sort name")["top"]), ElementsAre("[]", "early", "late"));
  EXPECT_THAT(names(report("x.hp --sort stddev --reverse")["top"]),
              ElementsAre("[]", "late", "early"));
  EXPECT_THAT(names(report("-p x.hp --sort gradient --bands 1")["top"]), ElementsAre("late"));
  EXPECT_THAT(names(report("x.hp --bands 1")["top"]), ElementsAre("early"));
}

TEST_F(Summary, ASpikeIsNamedAndDoesNotHideInOther) {
  const std::string file = quote(kAwkward + "short-spike.hp");
  EXPECT_THAT(names(report(file)["top"]), testing::Contains("Burst"));
  EXPECT_THAT(output("hp2report --no-page " + file),
              HasSubstr("Up 150 kB since 1.60 s, from Burst. Down 150 kB by 1.80 s."));
  EXPECT_THAT(output("hp2report --format svg " + file), HasSubstr(">Burst<"));
}

TEST_F(Summary, ThunksAndAWideHeapArePointedOut) {
  Log log;
  log.heap_profile(format::Breakdown::closure_type)
      .census(1, {{"THUNK_2_0", 9'000'000}, {"ARR_WORDS", 1'000'000}});
  write("log", log.add(Event::heap_size, 1, Fields().u32(0).u64(500'000'000)).finished());
  const std::string summary = output("hp2report log --no-page");
  EXPECT_THAT(summary, HasSubstr("Unevaluated thunks are 90% of the peak"));
  EXPECT_THAT(summary, HasSubstr("The heap size reaches 500 MB, but live data only 10.0 MB"));
}

TEST_F(Summary, MarkersAreFilteredAndGiveThePhase) {
  Log log;
  const auto say = [&log](Event id, double time, const char* text) {
    log.add(id, time, Fields().raw(text));
  };
  say(Event::user_message, 4, "STOP parse");
  say(Event::user_marker, 1, "load one");
  say(Event::user_marker, 2, "load two");
  say(Event::user_marker, 2.5, "save");
  say(Event::user_message, 3, "START parse");
  write("log", log.census(3.5, {{"a", 9}}).census(5, {{"a", 8}}).finished());
  const auto count = [this](const std::string& flags) {
    return report("log " + flags)["markers"].size();
  };
  EXPECT_EQ(count(""), 3);
  EXPECT_EQ(count("--include-trace-events"), 5);
  EXPECT_EQ(count("--no-traces"), 0);
  EXPECT_EQ(count("-i load"), 2);
  EXPECT_EQ(count("-x load"), 1);
  EXPECT_EQ(count("-x load -i two"), 2);
  EXPECT_EQ(report("log")["peak_phase"], "parse");
  EXPECT_EQ(report("log --from 4.5")["peak_phase"], "save");
}

TEST_F(Summary, TickSamplesAreRankedWithinTheRange) {
  Log log;
  log.cost_centre(1, "main", "M", "M.hs:1:1").cost_centre(2, "go", "M", "M.hs:2:1");
  for (int tick = 1; tick <= 10; ++tick) {
    Fields fields;
    fields.u32(0).u64(tick);
    log.add(Event::tick_sample, tick, tick <= 7 ? fields.u8(2).u32(2).u32(1) : fields.u8(1).u32(1));
  }
  write("log", log.finished());
  const json all = report("log")["hottest_by_time"];
  EXPECT_THAT(names(all), ElementsAre("go", "main"));
  EXPECT_EQ(all[1]["inherited_ticks"], 10);
  EXPECT_THAT(names(report("log --from 7")["hottest_by_time"]), ElementsAre("main", "go"));
}

TEST_F(Summary, ControlCharactersStayTextAndColourNeedsATerminal) {
  write("odd.hp", hp_file({{"a\x1b[31m\xff", {10}}}));
  const std::string piped = output("hp2report odd.hp --no-page");
  EXPECT_THAT(piped, HasSubstr("a\\x1b[31m\\xff"));
  EXPECT_THAT(piped, Not(HasSubstr("\x1b")));
  EXPECT_THAT(output("TERM=xterm NO_COLOR= script -qec 'hp2report x.hp --no-page' /dev/null"),
              HasSubstr("\x1b[1m"));
  EXPECT_THAT(output("TERM=xterm NO_COLOR=1 script -qec 'hp2report x.hp --no-page' /dev/null"),
              Not(HasSubstr("\x1b")));
}

TEST_F(Summary, TheNextCommandRunsAsPrinted) {
  output("cp " + quote(kAwkward + "info-table.hi.eventlog") + " \"it's a \\$log\"");
  EXPECT_THAT(output("hp2report it* --no-page | sed -n 's/^Next *//p' | bash"),
              HasSubstr("by module"));
}

TEST_F(Summary, OnlyTheDefaultCallWritesAPage) {
  output("hp2report x.hp --json; hp2report x.hp --no-page; hp2report - < x.hp");
  EXPECT_EQ(output("ls -A"), "x.hp\n");
  output("hp2report x.hp");
  EXPECT_EQ(output("ls -A"), "x.hp\nx.hp.html\n");
}

TEST_F(Summary, OneBadFileDoesNotStopTheOthers) {
  const Outcome outcome = run("hp2report x.hp missing x.hp --json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(json::parse(outcome.out).size(), 2);
}

TEST_F(Summary, ABadCallIsRefusedInOneLine) {
  const std::pair<const char*, const char*> calls[] = {
      {"", "name a profile"},
      {"nothing.hp", "No such file"},
      {".", "directory"},
      {"x.hp --frobnicate", "--frobnicate"},
      {"x.hp --by colour", "cost-centre"},
      {"x.hp --only stale", "lag, use, drag"},
      {"x.hp --bands -1", "not a count"},
      {"x.hp --from 3 --to 2", "--from is after --to"},
      {"x.hp -o out.doc", "cannot tell the format"},
      {"x.hp x.hp -o out.svg", "one input"},
      {"diff x.hp", "two files"},
      {"events x.hp", "not an eventlog"},
      {"check x.hp", "nothing to check"},
      {"check x.hp --max-peak lots", "such as 200M"},
      {"check x.hp --max-waste 0.25", "such as 25%"},
      {"check x.hp --max-growth 5%", "--baseline"}};
  for (const auto& [arguments, cause] : calls)
    EXPECT_THAT(refusal(fmt::format("hp2report {}", arguments)), HasSubstr(cause));
}

TEST_F(Summary, TheManualsNameEveryOption) {
  EXPECT_THAT(output("hp2report --version"), testing::MatchesRegex("hp2report [0-9.]+\n"));
  const std::string options =
      "for c in '' diff check events; do hp2report $c --help; done | grep -oE -e '--[a-z][a-z-]+' "
      "| sort -u";
  EXPECT_THAT(output(options), HasSubstr("--max-peak\n"));
  for (const char* manual : {"/docs/hp2report.md", "/man/hp2report.1"}) {
    EXPECT_EQ(
        output(fmt::format("for o in $({}); do tr -d '\\\\' < {} | grep -qe $o || echo $o; done",
                           options, quote(DRAGNET_SOURCE_DIR + std::string(manual)))),
        "")
        << manual;
  }
}

TEST_F(Summary, DenseEarlyCensusesDoNotTiltATrend) {
  std::vector<double> times;
  std::vector<double> level;
  for (int early = 1; early <= 30; ++early) {
    times.push_back(early * 1e-4);
    level.push_back(early * 1e6 / 30);
  }
  for (int second = 1; second <= 10; ++second) {
    times.push_back(second);
    level.push_back(1e6);
  }
  write("x.hp", hp_file({{"level", level}}, "-hy", times));
  EXPECT_NEAR(report("x.hp")["top"][0]["bytes_per_second"].get<double>(), 0, 1000);
}

}  // namespace
}  // namespace dragnet::test
