#include <fmt/core.h>

#include "tests/hp2report/support/command_test.hpp"

namespace dragnet::test {
namespace {

using Reading = CommandTest;

const std::string kHpStart =
    "JOB \"x\"\nDATE \"today\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n";

TEST_F(Reading, PackingAndEncodingChangeNothing) {
  write("plain", hp_file({{"größe", {10, 30, 20}}, {"b c", {5, 0, 7}}}));
  const json plain = report("- < plain");
  EXPECT_EQ(plain["peak_bytes"], 30);
  for (const char* recode :
       {"gzip", "zstd", "iconv -t UTF-16", "tr '\\n' '\\r'", "sed 's/$/ \\r/'", "tr '\\t' ' '",
        "head -c -1", "split -b 50 --filter=gzip", "split -b 50 --filter=zstd"}) {
    EXPECT_EQ(json::parse(output(fmt::format("{} < plain | hp2report - --json", recode))), plain)
        << recode;
  }
}

TEST_F(Reading, ABadChecksumIsReported) {
  write("log", Log().census(1, {{"a", 8}}).finished());
  const json found =
      json::parse(output("(gzip < log | head -c -8; printf 12345678) | hp2report - --json"));
  EXPECT_EQ(found["samples"], 1);
  EXPECT_THAT(found["damage"], HasSubstr("gzip: incorrect data check"));
}

TEST_F(Reading, DamageIsLocatedAndWhatPrecedesItCounts) {
  write("x.hp",
        kHpStart +
            "BEGIN_SAMPLE 1\na\t5\nEND_SAMPLE 1\nBEGIN_SAMPLE 2\nnew\t9\na\tmany\nEND_SAMPLE 2\n");
  const Outcome outcome = run("hp2report x.hp --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("x.hp: read in part, stopped at line 10: expected a band"));
  EXPECT_THAT(names(json::parse(outcome.out)["top"]), ElementsAre("a"));
}

TEST_F(Reading, ALabelThatComesTwiceAddsUp) {
  write("x.hp", kHpStart +
                    "BEGIN_SAMPLE 1\na\t5\nb\t1\na\t7\nEND_SAMPLE 1\nMARK 1.5\nBEGIN_SAMPLE "
                    "2\na\t1\nEND_SAMPLE 2\n");
  const json found = report("x.hp");
  EXPECT_EQ(found["top"][0]["peak_bytes"], 12);
  EXPECT_EQ(found["markers"][0]["time"], 1.5);
}

TEST_F(Reading, HugeSizesAreExactAndNegativeOnesAreZero) {
  write("x.hp",
        kHpStart +
            "BEGIN_SAMPLE 1\na\t9007199254740993\nb\t-24\nc\t18446744073709551608\nEND_SAMPLE 1\n");
  const json found = report("x.hp");
  EXPECT_EQ(found["peak_bytes"], 9007199254740993);
  EXPECT_THAT(found["warnings"][0], HasSubstr("2 sizes are negative"));
}

TEST_F(Reading, ArgumentsCanSpanLines) {
  write("x.hp", "JOB \"prog one\ntwo +RTS -hm\"\n" + kHpStart.substr(8) +
                    "BEGIN_SAMPLE 1\na\t5\nEND_SAMPLE 1\n");
  const json found = report("x.hp");
  EXPECT_EQ(found["job"], "prog one\ntwo +RTS -hm");
  EXPECT_EQ(found["view"], "module");
}

TEST_F(Reading, AnHpFileOfStacksGivesCostCentres) {
  write("x.hp",
        hp_file({{"(7)go/left", {10}}, {"(8)go/right", {20}}, {"(9)</>/main", {5}}}, "-hc"));
  EXPECT_THAT(names(report("x.hp --by cost-centre")["top"]), ElementsAre("go", "</>"));
  EXPECT_THAT(output("hp2report x.hp --format folded"), HasSubstr("MAIN;right;go 20\n"));
}

TEST_F(Reading, WithACensusAtEachCollectionASlowMachineHidesNoLeak) {
  Log log;
  log.add(Event::heap_prof_begin, 0, Fields().u8(0).u64(0).u32(1).raw(std::string(7, '\0')));
  std::string hp = "JOB \"x +RTS -hc -i0\"\n" + kHpStart.substr(8);
  for (int census = 1, time = 0; census <= 64; ++census) {
    time += census <= 56 ? 1 : 10;
    log.census(time, {{"a", census * 100'000}});
    hp += fmt::format("BEGIN_SAMPLE {0}\na\t{1}\nEND_SAMPLE {0}\n", time, census * 100'000);
  }
  write("log", log.finished());
  write("x.hp", hp);
  EXPECT_THAT(names(report("log")["leaks"]), ElementsAre("a"));
  EXPECT_THAT(names(report("x.hp")["leaks"]), ElementsAre("a"));
}

TEST_F(Reading, CensusesAreSortedByTime) {
  write("log", Log().census(2, {{"a", 20}}).census(1, {{"b", 10}}).finished());
  EXPECT_EQ(output("hp2report log --format censuses"),
            "time,band,bytes,location\n1.000000000,b,10,\n2.000000000,a,20,\n");
}

TEST_F(Reading, AnIpeRecordThatOverstatesItsLengthIsRead) {
  Log log;
  const std::size_t length_at = log.heap_profile(format::Breakdown::site).unfinished().size() + 11;
  std::string bytes = log.ipe(0x10, "go", "A.hs:1:1").census(1, {{"0x10", 8}}).finished();
  ++bytes[length_at];
  write("log", bytes);
  const json found = report("log");
  EXPECT_EQ(found["truncated"], false);
  EXPECT_THAT(names(found["top"]), ElementsAre("go"));
}

TEST_F(Reading, IpeRecordsGiveOtherViewsAndTheUnnamedShare) {
  Log log;
  log.heap_profile(format::Breakdown::site)
      .census(1, {{"0x10", 30}, {"0x20", 20}, {"0x30", 25}, {"0x40", 25}});
  write("log", log.ipe(0x10, "f", "A.hs:1:1", "A", 15)
                   .ipe(0x20, "g", "A.hs:2:1", "A", 1)
                   .ipe(0x30, "h", "B.hs:1:1", "B", 15)
                   .finished());
  EXPECT_EQ(report("log")["unnamed_share"], 0.25);
  EXPECT_EQ(report("log --by module")["top"][0]["peak_bytes"], 50);
  EXPECT_EQ(report("log --by closure-type")["top_band"], "THUNK");
  EXPECT_THAT(refusal("hp2report log --by stack"), HasSubstr("run again with +RTS -hc"));
  EXPECT_THAT(refusal("hp2report log --only drag"), HasSubstr("-hbdrag"));
}

TEST_F(Reading, CensusesUnderABiographyFilterAreSpacedByTheInterval) {
  write("log", Log()
                   .heap_profile(format::Breakdown::type, "drag")
                   .census(9, {{"a", 1}})
                   .census(9, {{"a", 2}})
                   .finished());
  const json found = report("log --only drag");
  EXPECT_DOUBLE_EQ(found["peak_time"], 0.2);
  EXPECT_THAT(found["warnings"][0], HasSubstr("spaced by -i"));
}

TEST_F(Reading, ALaterFormatFallsBackToGhcsEvents) {
  write("log", Log()
                   .add(Event::dragnet_begin, 0, Fields().u16(2).u8(1).u32(3))
                   .census(1, {{"a", 8}})
                   .finished());
  const json found = report("log");
  EXPECT_EQ(found["peak_bytes"], 8);
  EXPECT_THAT(found["warnings"][0], HasSubstr("format version 2"));
}

TEST_F(Reading, ANamelessCostCentreGoesUnderTheCallerWithRoomForIt) {
  EXPECT_THAT(output("hp2report --format folded " + quote(kAwkward + "nameless-cost-centre.prof")),
              HasSubstr("main;harvest;(no name) 105\n"));
}

TEST_F(Reading, SpacesStayInNamesAndLocations) {
  const json hottest = report(quote(kAwkward + "spaces-in-columns.prof"))["hottest_by_time"];
  EXPECT_EQ(hottest[0]["name"], "load the crates");
  EXPECT_EQ(hottest[0]["ticks"], 231);
  EXPECT_EQ(hottest[1]["location"], "my src/Old 2/Orchard.hs:22:1-27");
}

TEST_F(Reading, MissingDataIsExplained) {
  EXPECT_THAT(output("hp2report --no-page " + quote(kAwkward + "no-heap-samples.eventlog")),
              HasSubstr("+RTS -hT -l"));
  EXPECT_THAT(output("hp2report --no-page " + quote(kAwkward + "no-samples.hp")),
              HasSubstr("-i0.001"));
  write("log", Log().census(1, {{"0x10", 8}}).finished());
  const std::string summary = output("hp2report log --no-page");
  EXPECT_THAT(summary, HasSubstr("100% of the heap is unnamed"));
  EXPECT_THAT(summary, HasSubstr("-finfo-table-map"));
}

TEST_F(Reading, ADecompressionBombIsRefused) {
  write("start", Log().unfinished());
  EXPECT_THAT(refusal("(cat start; head -c 300M /dev/zero) 2>/dev/null | zstd | hp2report -"),
              HasSubstr("bomb"));
}

TEST_F(Reading, AbsurdNestingAndEndlessLinesAreRefused) {
  std::string deep = R"({"total_alloc": 1, "profile": )";
  for (int level = 0; level < 20'000; ++level) deep += R"({"id": 1, "children": [)";
  write("deep", deep);
  EXPECT_THAT(refusal("hp2report deep"), HasSubstr("levels of nesting"));
  write("arrays", "{\"a\":" + std::string(100'000, '['));
  EXPECT_THAT(refusal("hp2report arrays"), HasSubstr("levels of nesting"));
  write("line", kHpStart + std::string(5'000'000, 'x'));
  EXPECT_THAT(refusal("hp2report line"), HasSubstr("bytes in a line"));
}

TEST_F(Reading, FollowWaitsForTheEndOfTheLog) {
  write("whole",
        Log().census(1, {{"a", 1}}).census(2, {{"a", 2}}).census(3, {{"a", 3}}).finished());
  // The interim report on the first part tells the writer to go on.
  const std::string result = output(
      "head -c -30 whole > log; timeout 60 hp2report log --follow --json -o now.txt & "
      "until [ -s now.txt ]; do sleep 0.02; done; cp now.txt then.txt; tail -c 30 whole >> log; "
      "wait $!");
  EXPECT_THAT(read("then.txt"), HasSubstr("2 censuses"));
  EXPECT_EQ(json::parse(result)["samples"], 3);
  EXPECT_EQ(json::parse(result)["truncated"], false);
}

TEST_F(Reading, FollowReportsWhenInterrupted) {
  write("log", Log().census(1, {{"a", 1}}).unfinished());
  EXPECT_THAT(output("hp2report log --follow -o now.txt & until [ -s now.txt ]; do sleep 0.02; "
                     "done; kill $!; wait $!"),
              HasSubstr("1 census"));
}

}  // namespace
}  // namespace dragnet::test
