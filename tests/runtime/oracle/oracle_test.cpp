// Every breakdown and filter against the oracle, to the byte, on random programs.
#include <algorithm>
#include <functional>

#include "tests/runtime/profiles.hpp"

namespace dragnet::test {
namespace {

struct Sighting {
  std::size_t census = 0;
  long bytes = 0;
  std::string site, stack, description, type, closure_type, era;
  std::string state;       // knowing the whole run
  std::string state_then;  // knowing only what came before
  std::vector<std::string> retainers;

  [[nodiscard]] std::string top() const { return split(stack, '/')[0]; }
  [[nodiscard]] std::string module() const {
    return top() == "MAIN" ? "MAIN" : top() < "c" ? "Front" : "Back";
  }
  [[nodiscard]] bool retained_by(const std::string& label, std::size_t largest = 8) const {
    return retainers.size() <= largest && std::ranges::count(retainers, label) != 0;
  }
  [[nodiscard]] std::string retainer_set(std::size_t largest = 8) const {
    if (retainers.size() > largest) return "MANY";
    std::string label;
    for (const std::string& retainer : retainers) label += (label.empty() ? "" : ",") + retainer;
    return label;
  }
};

// The band of a sighting, or nothing if it is filtered out.
using Grouping = std::function<std::string(const Sighting&)>;

struct Case {
  std::string flags;
  std::string report_options;  // that give the same from another log, if any can
  Grouping band;
};

#define BAND(label, condition) \
  [](const Sighting& s) { return (condition) ? (label) : std::string(); }

const std::vector<Case>& oracle_cases() {
  static const std::vector<Case> cases = {
      {"-hc", "--by stack", BAND(s.stack, true)},
      {"-hm", "--by module", BAND(s.module(), true)},
      {"-hd", "--by description", BAND(s.description, true)},
      {"-hy", "--by type", BAND(s.type, true)},
      {"-hT", "--by closure-type", BAND(s.closure_type, true)},
      {"-hi", "--by site --split-sites", BAND(s.site, true)},
      {"-hb", "--by biography", BAND(s.state, true)},
      {"-he", "--by era", BAND(s.era, s.era != "0")},
      {"-hc -hbdrag", "--by stack --only drag", BAND(s.stack, s.state == "DRAG")},
      {"-hy -hblag,void", "--by type --only lag,void",
       BAND(s.type, s.state == "LAG" || s.state == "VOID")},
      {"-hb -hbuse", "--by biography --only use", BAND(s.state, s.state == "USE")},
      {"-hr", "", BAND(s.retainer_set(), true)},
      {"-hr -R1", "", BAND(s.retainer_set(1), true)},
      {"-hr -hbdrag,void", "",
       BAND(s.retainer_set(), s.state_then == "DRAG" || s.state_then == "VOID")},
      {"-hy -hra,SYSTEM", "", BAND(s.type, s.retained_by("a") || s.retained_by("SYSTEM"))},
      {"-hb -hrb -hyValue", "", BAND(s.state_then, s.retained_by("b") && s.type == "Value")},
      {"-hd -hca,MAIN", "", BAND(s.description, s.top() == "a" || s.top() == "MAIN")},
      {"-hT -hCb -hmBack,Front", "", BAND(s.closure_type, s.stack.find('b') != s.stack.npos)},
      {"-hb -hdPair,IND -he2", "",
       BAND(s.state, (s.description == "Pair" || s.description == "IND") && s.era == "2")},
  };
  return cases;
}

std::vector<Sighting> sightings_in(const std::string& text) {
  std::vector<Sighting> sightings;
  for (const std::string& line : split(text, '\n')) {
    std::istringstream words(line);
    Sighting& s = sightings.emplace_back();
    words >> s.census >> s.bytes >> s.site >> s.stack >> s.description >> s.type >>
        s.closure_type >> s.era >> s.state >> s.state_then;
    for (std::string retainer; words >> retainer;) s.retainers.push_back(retainer);
  }
  return sightings;
}

// The oracle cannot know in which order a set's members were first seen.
Census with_sets_sorted(const Census& census) {
  Census sorted;
  for (const auto& [label, bytes] : census) {
    Sighting set;
    set.retainers = split(label, ',');
    std::ranges::sort(set.retainers);
    sorted[set.retainer_set(SIZE_MAX)] += bytes;
  }
  return sorted;
}

class Oracle : public InFolder, public testing::WithParamInterface<int> {
 protected:
  std::vector<Sighting> run_program(int seed, const std::string& flags,
                                    const char* program = "random-program") {
    const std::string rounds = GetParam() == 1 ? " 30" : " 12";
    return sightings_in(
        output_of(std::string(program) + " " + std::to_string(seed) + rounds +
                  " +RTS -l -L999 -poout -olout.eventlog --no-automatic-heap-samples -N" +
                  std::to_string(GetParam()) + " " + flags));
  }

  // Returns the bytes that it compared.
  static long expect_agreement(const std::vector<Census>& censuses,
                               const std::vector<Sighting>& sightings, const Grouping& band) {
    std::vector<Census> expected(censuses.size());
    long total = 0;
    for (const Sighting& sighting : sightings) {
      if (const std::string label = band(sighting); !label.empty()) {
        expected.at(sighting.census - 1)[label] += sighting.bytes;
        total += sighting.bytes;
      }
    }
    for (std::size_t i = 0; i < censuses.size() && !HasFailure(); ++i) {
      EXPECT_EQ(with_sets_sorted(censuses[i]), expected[i]) << "at census " << i + 1;
    }
    return total;
  }
};

TEST_P(Oracle, AgreesWithEveryBreakdownAndFilter) {
  int seed = 0;
  for (const Case& each : oracle_cases()) {
    long compared = 0;
    // Until the filter has let something through.
    for (int runs = 0; runs < 2 || (compared == 0 && runs < 20); ++runs) {
      SCOPED_TRACE(each.flags + ", seed " + std::to_string(++seed));
      const std::vector<Sighting> sightings = run_program(seed, each.flags);
      compared += expect_agreement(censuses_of("out.hp"), sightings, each.band);
    }
    EXPECT_GT(compared, 0) << each.flags;
  }
}

TEST_P(Oracle, AgreesWithThePlainBuild) {
  for (const Case& each : oracle_cases()) {
    if (each.flags != "-hT" && each.flags != "-hi") continue;
    const std::vector<Sighting> sightings = run_program(5, each.flags, "random-program-plain");
    EXPECT_GT(expect_agreement(censuses_of("out.hp"), sightings, each.band), 0);
  }
}

TEST_P(Oracle, AgreesWithEveryViewOfOneLog) {
  if (!installed("hp2report")) GTEST_SKIP() << "hp2report is not in this build";
  const std::vector<Sighting> sightings = run_program(7, "-hr");
  const auto view = [&](const std::string& options) {
    return censuses_in(output_of("hp2report out.eventlog --format hp " + options));
  };
  for (const Case& each : oracle_cases()) {
    SCOPED_TRACE(each.flags);
    if (!each.report_options.empty())
      expect_agreement(view(each.report_options), sightings, each.band);
  }
  expect_agreement(view("--by retainer"), sightings, BAND(s.retainer_set(), true));
  expect_agreement(view("--by retainer --only drag"), sightings,
                   BAND(s.retainer_set(), s.state_then == "DRAG"));
}

TEST_P(Oracle, GhcsToolsAcceptEveryBreakdown) {
  for (const std::string flags :
       {"-hc -p", "-hm", "-hd", "-hy", "-hT", "-hi -la", "-hb", "-hr", "-hc -hbvoid", "-he"}) {
    SCOPED_TRACE(flags);
    run_program(3, flags);
    const std::string events = events_of("out.eventlog");
    std::size_t samples = 0;
    for (const std::string& line : split(events, '\n'))
      samples += line.find("end prof sample") != line.npos;
    EXPECT_EQ(samples, censuses_of("out.hp").size());
    output_of("hp2ps out.hp");
  }
}

TEST_P(Oracle, NothingIsLostUnderStress) {
  for (int seed = 1; seed <= 3; ++seed) {
    output_of("random-program " + std::to_string(seed) + " 25 stress +RTS -i0.0005 -kc16k -la -p " +
              (seed == 2 ? "-hr" : "-hb") + " -N" + std::to_string(GetParam()));
    events_of("random-program.eventlog");
  }
}

INSTANTIATE_TEST_SUITE_P(Capabilities, Oracle, testing::Values(1, 2, 8),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace dragnet::test
