// What the profiles and logs say.
#include <nlohmann/json.hpp>

#include "tests/runtime/profiles.hpp"

namespace dragnet::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Profile = InFolder;

long total_of(const Census& census) {
  long total = 0;
  for (const auto& band : census) total += band.second;
  return total;
}

TEST_F(Profile, AShortRunShowsWhatItBuilt) {
  output_of("scenario keep 50000 +RTS -hi -i100");
  long peak = 0;
  for (const Census& census : censuses_of("scenario.hp")) peak = std::max(peak, total_of(census));
  EXPECT_GT(peak, 50000 * 24 * 6 / 10);
}

TEST_F(Profile, TheByteClockGivesTheSameProfileEveryTime) {
  const auto profile = [&] {
    output_of("scenario keep 100000 +RTS -hb --census-bytes=100k");
    return censuses_of("scenario.hp");
  };
  const std::vector<Census> first = profile();
  EXPECT_EQ(first.size(), 2400000 / 102400 + 1);
  EXPECT_EQ(profile(), first);
}

TEST_F(Profile, TheHighWaterMarkSeesBetweenCensuses) {
  output_of("scenario keep 1000000 +RTS -hi -l --no-automatic-heap-samples");
  const std::string log = file("scenario.eventlog");
  const std::size_t census_end = log.rfind(std::string("\x01\x31\0\0", 4));
  long mark = 0;
  for (const unsigned char byte : log.substr(census_end + 14, 8)) mark = mark << 8 | byte;
  EXPECT_THAT(mark, AllOf(testing::Le(24'000'000), testing::Ge(24'000'000 - 32768)));
}

TEST_F(Profile, TheProgramStartsAndStopsTheCensuses) {
  output_of("scenario samples +RTS -hT -l -i0.005 --no-automatic-heap-samples");
  std::string order;
  for (const std::string& line : split(output_of("ghc-events show scenario.eventlog"), '\n')) {
    if (line.find("marker: st") != line.npos) order += '|';
    if (line.find("end prof sample") != line.npos) order += 'c';
  }
  EXPECT_THAT(order, testing::MatchesRegex("\\|cc+\\|c"));
}

TEST_F(Profile, CensusesGoOnWhileTheProgramIsBlocked) {
  output_of("scenario sleep blocking +RTS -hT -i0.005");
  EXPECT_GT(std::ranges::count(censuses_of("scenario.hp"), Census{{"Cons", 240}}), 1);
}

TEST_F(Profile, TheUserEraCanAdvanceByItself) {
  output_of("scenario eras +RTS -he --automatic-era-increment --no-automatic-heap-samples");
  EXPECT_EQ(censuses_of("scenario.hp")[1], (Census{{"1", 24}, {"2", 48}}));
}

TEST_F(Profile, EachPieceOfARestartedLogStandsAlone) {
  output_of("scenario restart +RTS -hb -l --no-automatic-heap-samples");
  for (const auto& [log, marker] : {std::pair{"scenario.eventlog", "first"},
                                    {"second.eventlog", "second"},
                                    {"own.eventlog", "third"}}) {
    EXPECT_THAT(events_of(log),
                AllOf(HasSubstr(std::string("marker: ") + marker), Not(HasSubstr("lost")),
                      HasSubstr("cost centre 5 numbers"), HasSubstr("Info Table"),
                      ContainsRegex("residency 2400, label [A-Z]+")));
    if (!installed("hp2report")) continue;
    EXPECT_EQ(censuses_in(output_of(std::string("hp2report --by type --format hp ") + log))[0],
              (Census{{"Cons<long>", 2400}}));
  }
}

TEST_F(Profile, TraceClassesAreReadAndSetWhileRunning) {
  EXPECT_EQ(output_of("scenario classes +RTS -l"), "1010\n");
  EXPECT_THAT(
      output_of("LC_ALL=C.UTF-8 ghc-events inc scenario.eventlog"),
      AllOf(HasSubstr(": heard"), Not(HasSubstr("unheard")), HasSubstr("bad \xEF\xBF\xBD byte")));
  EXPECT_EQ(output_of("scenario classes +RTS -l-af"), "0100\n");
}

TEST_F(Profile, NoBatchIsUnpackedWithClassIOff) {
  EXPECT_EQ(output_of("scenario batch +RTS -hi -l-I"), "");
  EXPECT_THAT(file("scenario.eventlog"), Not(HasSubstr("scenarios.cpp")));
  EXPECT_EQ(output_of("scenario batch +RTS -hi -l"), "unpacked\n");
  EXPECT_THAT(events_of("scenario.eventlog"), HasSubstr("Test.hs:5:1-30"));
}

TEST_F(Profile, APluginsSitesAreNamedEvenAfterDlclose) {
  EXPECT_EQ(output_of("scenario plugin " DRAGNET_PLUGIN " +RTS -hc -l --no-automatic-heap-samples"),
            "delay_answer 42\n");
  EXPECT_EQ(censuses_of("scenario.hp")[0], (Census{{"delay_answer", 16}}));
  EXPECT_THAT(events_of("scenario.eventlog"), HasSubstr("plugin.cpp:5"));
}

TEST_F(Profile, TicksFallWhereTheTimeGoes) {
  output_of("scenario busy +RTS -P -l");
  EXPECT_THAT(
      file("scenario.prof"),
      ContainsRegex("%alloc  ticks     bytes\n\nchurn_for +scenarios +[^ ]+ +(100|9[0-9])\\."));
  EXPECT_THAT(
      events_of("scenario.eventlog"),
      ContainsRegex("cap no 0, prof sample .* stack depth 1|cap no 0.*cost centre stack 5"));
  output_of("scenario busy +RTS -pa --no-automatic-time-samples");
  EXPECT_THAT(file("scenario.prof"),
              AllOf(HasSubstr("(0 ticks @ 1000 us, 1 processor)"), HasSubstr("OVERHEAD_of")));
}

TEST_F(Profile, WaitingIsNotChargedToAStack) {
  output_of("scenario join +RTS -pj");
  const auto root = nlohmann::json::parse(file("scenario.prof"))["profile"];
  EXPECT_LT(root["ticks"], 30);  // MAIN spent 100 of them in a join
}

// From each stack that was entered to its entries.
void collect_entries(const nlohmann::json& node, const std::map<int, std::string>& labels,
                     const std::string& above, Census& entries) {
  const std::string path = above + "/" + labels.at(node["id"]);
  if (node["entries"] > 0) entries[path] += node["entries"].get<long>();
  for (const auto& child : node["children"]) collect_entries(child, labels, path, entries);
}

Census entries_in(const std::string& report) {
  const auto json = nlohmann::json::parse(report);
  std::map<int, std::string> labels;
  for (const auto& centre : json["cost_centres"]) labels[centre["id"]] = centre["label"];
  Census entries;
  collect_entries(json["profile"], labels, "", entries);
  return entries;
}

TEST_F(Profile, EntriesAndStacksAreGhcs) {
  output_of("ghc -O0 -prof -rtsopts -outputdir . -o ghc " DRAGNET_SOURCE_DIR
            "/tests/runtime/programs/centres.hs");
  EXPECT_EQ(output_of("centres +RTS -pj <<< 5"), output_of("./ghc +RTS -pj <<< 5"));
  const Census ours = entries_in(file("centres.prof"));
  EXPECT_EQ(ours, entries_in(file("ghc.prof")));
  EXPECT_EQ(ours.at("/MAIN/outer/apply/close/inner/leaf"), 3);
}

TEST_F(Profile, TheTextReportHasGhcsColumns) {
  output_of("centres +RTS -p <<< 5");
  EXPECT_THAT(file("centres.prof"),
              ContainsRegex(
                  "no\\. +entries  %time %alloc   %time %alloc\n\nMAIN +MAIN +<built-in> +0 +0 .*\n"
                  "  ping +centres +[^ ]+centres.cpp:[0-9]+ +[0-9]+ +6 "));
  if (!installed("hp2report")) return;
  EXPECT_THAT(output_of("hp2report centres.prof --json"),
              ContainsRegex("\"total_alloc_bytes\": ?64"));
}

#ifdef DRAGNET_HAS_EXAMPLES
TEST_F(Profile, TheTwinsPrintWhatTheirHaskellDoes) {
  for (const auto& [name, argument] : {std::pair<std::string, std::string>{"chain", "5000"},
                                       {"mean", "5001"},
                                       {"queens", "7"},
                                       {"stream", "5000"},
                                       {"table", "5000"},
                                       {"trees", "9"}}) {
    const std::string twin = "twin-" + name;
    const std::string haskell = "runghc " DRAGNET_SOURCE_DIR "/bench/twins/haskell/" + name + ".hs";
    const std::string operand = std::string(" ") + argument;
    const std::string expected = output_of(haskell + operand);
    EXPECT_EQ(output_of(twin + operand + " +RTS -hi -l"), expected) << name;
    EXPECT_EQ(output_of((twin + "-plain").append(operand)), expected) << name;
    events_of(twin + ".eventlog");
  }
}

TEST_F(Profile, AParallelLogNamesItsConjunctions) {
  EXPECT_EQ(output_of("twin-parfib 30 +RTS -N2 -l"), "832040\n");
  EXPECT_THAT(events_of("twin-parfib.eventlog"),
              ContainsRegex("parfib: bench/twins/parfib.cpp:[0-9]+"));
  output_of("ghc-events validate threads twin-parfib.eventlog | grep -q '^Valid'");
}
#endif

}  // namespace
}  // namespace dragnet::test
