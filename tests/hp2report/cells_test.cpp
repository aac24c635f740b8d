// Dragnet's own events, against a plain history of every object.
#include <fmt/core.h>

#include <random>
#include <set>

#include "hp2report/analysis/heap.hpp"
#include "hp2report/read/read_profile.hpp"
#include "profiler/format/rows.hpp"
#include "tests/hp2report/support/command_test.hpp"
#include "tests/hp2report/support/exercise.hpp"

namespace dragnet::test {
namespace {

using report::State;
using report::StateSet;
using report::View;

template <class Row>
Fields rows_of(const std::vector<Row>& rows) {
  Fields fields;
  for (const Row& row : rows) format::append_row(fields.bytes, row);
  return fields;
}

// Cell 3c has stack c % 3, site c % 4 and era c % 5, so that ids have gaps. Cell 0 is inherent, and
// the last fails the run's filter.
constexpr std::uint32_t kCells = 12;

Log defined_log(format::HeapKind heap, std::uint32_t contents, format::Breakdown breakdown,
                std::string_view filter = "") {
  Log log;
  log.add(Event::dragnet_begin, 0, Fields().u16(1).u8(static_cast<int>(heap)).u32(contents))
      .heap_profile(breakdown, filter);
  log.cost_centre(7, "outer", "A", "A.cpp:1").cost_centre(9, "inner", "B", "B.cpp:2");
  log.add(Event::stack, 0, Fields().u32(1).u32(0).u32(7))
      .add(Event::stack, 0, Fields().u32(2).u32(1).u32(9));
  for (std::uint32_t site = 0; site < 4; ++site) {
    // The last two are a thunk and its black hole, on one line.
    log.ipe(0x100 + site, fmt::format("site{}", std::min(site, 2U)),
            fmt::format("S.cpp:{}", std::min(site, 2U)));
    log.add(Event::site, 0,
            Fields()
                .u64(0x100 + site)
                .z(fmt::format("d{}", site))
                .z(fmt::format("t{}", site % 2))
                .z(site < 2 ? "CONSTR" : "THUNK"));
  }
  for (std::uint32_t cell = 0; cell < kCells; ++cell) {
    log.add(Event::cell, 0,
            Fields()
                .u32(3 * cell)
                .u32(cell % 3)
                .u64(0x100 + cell % 4)
                .u32(cell % 5)
                .u8(cell == 0            ? 1
                    : cell == kCells - 1 ? 2
                                         : 0));
  }
  return log;
}

void end_census(Log& log, std::uint32_t era, std::uint64_t high_water = 0,
                std::uint64_t resident = 0) {
  log.add(Event::census_end, era, Fields().u32(era).u64(high_water).u64(0).u64(resident));
}

struct Object {
  std::uint32_t cell;
  std::int64_t bytes;
  std::uint32_t born;
  std::uint32_t dies;  // in this era, before its census
  std::set<std::uint32_t> uses;

  [[nodiscard]] bool lives_at(std::uint32_t census) const {
    return born <= census && census < dies;
  }
  [[nodiscard]] State state_at(std::uint32_t census) const {
    if (cell == 0) return State::inherent;
    if (uses.empty()) return State::void_;
    return census < *uses.begin() ? State::lag : census > *uses.rbegin() ? State::drag : State::use;
  }
};

constexpr std::uint32_t kEras = 30;

std::vector<Object> random_objects(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  std::vector<Object> objects(40);
  for (Object& object : objects) {
    object = {below(kCells), 8 * (1 + below(100)), 1 + below(kEras), 0, {}};
    object.dies = object.born + 1 + below(kEras + 1 - object.born);
    for (std::uint32_t uses = below(4); uses > 0; --uses)
      object.uses.insert(object.born + below(object.dies - object.born));
  }
  return objects;
}

std::string log_of(const std::vector<Object>& objects) {
  Log log = defined_log(format::HeapKind::closures,
                        format::holds::biography | format::holds::stacks, format::Breakdown::site);
  std::vector<format::Holding> before(kCells);
  std::vector<format::Correction> corrections;
  for (std::uint32_t era = 1; era <= kEras; ++era) {
    std::vector<format::Holding> now(kCells);
    for (const Object& object : objects) {
      if (!object.lives_at(era)) continue;
      const auto later = object.uses.lower_bound(era);
      const bool used_before = later != object.uses.begin();
      format::Holding& holding = now[object.cell];
      (object.uses.contains(era) ? holding.used
       : used_before             ? holding.idle
                                 : holding.unused) += object.bytes;
      if (!object.uses.contains(era)) continue;
      const format::Revision change{used_before ? 0 : object.bytes, used_before ? object.bytes : 0};
      corrections.push_back(
          {3 * object.cell, used_before ? *std::prev(later) + 1 : object.born, change});
      corrections.push_back({3 * object.cell, era, {-change.lag, -change.use}});
    }
    for (std::uint32_t cell = 0; cell < kCells; ++cell) {
      if (now[cell] != before[cell])
        log.add(Event::census_rows, era, rows_of<format::CensusRow>({{3 * cell, now[cell]}}));
    }
    before = now;
    end_census(log, era);
    if (era % 10 == 0)
      log.add(Event::correction_rows, era, rows_of(std::exchange(corrections, {})))
          .add(Event::corrections_end, era);
  }
  return log.finished();
}

std::string band_of(const Object& object, View view, std::uint32_t census) {
  const std::uint32_t site = object.cell % 4;
  const auto by_stack = [&](std::array<const char*, 3> names) { return names[object.cell % 3]; };
  if (view == View::stack) return by_stack({"MAIN", "outer", "inner/outer"});
  if (view == View::cost_centre) return by_stack({"MAIN", "outer", "inner"});
  if (view == View::module) return by_stack({"MAIN", "A", "B"});
  if (view == View::type) return fmt::format("t{}", site % 2);
  if (view == View::description) return fmt::format("d{}", site);
  if (view == View::closure_type) return site < 2 ? "CONSTR" : "THUNK";
  if (view == View::site) return fmt::format("site{}", std::min(site, 2U));
  if (view == View::era) return object.cell % 5 == 0 ? "" : std::to_string(object.cell % 5);
  return std::string(report::kStateLabels[report::index_of(object.state_at(census))]);
}

struct Expected {
  std::int64_t peak = 0;
  double byte_seconds = 0;
  double drag = 0;
  bool operator==(const Expected&) const = default;
};

void expect_history(const std::vector<Object>& objects, const report::Profile& profile,
                    const report::Selection& selection) {
  std::map<std::string, Expected> expected;
  std::vector<std::int64_t> totals;
  for (std::uint32_t census = 1; census <= kEras; ++census) {
    if (!selection.covers(census)) continue;
    std::map<std::string, std::int64_t> live;
    totals.push_back(0);
    for (const Object& object : objects) {
      const std::string band = band_of(object, *selection.view, census);
      const bool filtered = selection.grouping.run_filters && object.cell == kCells - 1;
      if (!object.lives_at(census) || filtered || band.empty() ||
          !selection.states->has(object.state_at(census)))
        continue;
      const double area = static_cast<double>(object.bytes) * (census == kEras ? 0.5 : 1);
      expected[band].peak = std::max(expected[band].peak, live[band] += object.bytes);
      expected[band].byte_seconds += area;
      expected[band].drag += object.state_at(census) == State::drag ? area : 0;
      totals.back() += object.bytes;
    }
  }
  const report::HeapAnalysis heap = report::analyse_heap(profile, selection);
  std::map<std::string, Expected> found;
  for (const report::Index band : heap.present) {
    const report::BandFigures& figures = heap.figures[band];
    if (figures.peak_bytes > 0)
      found[heap.grouping.bands[band].name] = {figures.peak_bytes, figures.byte_seconds,
                                               figures.states[State::drag]};
  }
  EXPECT_EQ(heap.totals, totals);
  EXPECT_TRUE(found == expected);
}

TEST(Cells, EveryViewStateAndRangeEqualsTheHistory) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const std::vector<Object> objects = random_objects(seed);
    const report::Profile profile = report::parse_profile(log_of(objects));
    ASSERT_EQ(report::views_of(profile).size(), 9);
    report::Selection selection;
    selection.grouping.run_filters = seed % 2 == 0;
    if (seed % 3 == 0) std::tie(selection.from, selection.to) = std::pair(7, 21);
    for (const View view : report::views_of(profile)) {
      for (const char* states : {"lag,use,drag,void,inherent", "lag", "use", "drag,void"}) {
        SCOPED_TRACE(fmt::format("seed {}, by {}, only {}", seed, name_of(view), states));
        selection.view = view;
        selection.states = StateSet::parse(states);
        expect_history(objects, profile, selection);
      }
    }
  }
}

TEST(Cells, EveryPrefixOfALogIsRead) {
  const std::string bytes = log_of(random_objects(1));
  std::size_t censuses = 0;
  for (std::size_t size = Log().unfinished().size(); size < bytes.size(); ++size) {
    const report::Profile cut = report::parse_profile(bytes.substr(0, size));
    ASSERT_TRUE(cut.truncated());
    ASSERT_GE(cut.censuses.size(), censuses);
    censuses = cut.censuses.size();
    if (size % 101 == 0) exercise(bytes.substr(0, size));
  }
  EXPECT_EQ(censuses, kEras);
}

class OwnEvents : public CommandTest {
 protected:
  static constexpr std::uint32_t kFull = format::holds::biography | format::holds::stacks;
};

TEST_F(OwnEvents, WasteIsRankedBySiteWithItsStateAndCure) {
  Log log = defined_log(format::HeapKind::closures, kFull, format::Breakdown::biography);
  log.add(Event::census_rows, 1,
          rows_of<format::CensusRow>({{3, {0, 0, 600}}, {6, {300, 0, 0}}, {12, {0, 100, 0}}}));
  end_census(log, 1, 5000);
  write("log", log.finished());
  const json found = report("log");
  EXPECT_EQ(found["top_band"], "DRAG");
  EXPECT_DOUBLE_EQ(found["waste_share"], 0.9);
  EXPECT_THAT(names(found["waste"]), ElementsAre("site1", "site2"));
  EXPECT_EQ(found["waste"][0]["location"], "S.cpp:1");
  EXPECT_THAT(found["waste"][0]["cure"], HasSubstr("release it sooner"));
  EXPECT_EQ(found["waste"][1]["state"], "void");
  EXPECT_EQ(report("log --ignore-run-filters")["high_water_bytes"], 5000);
}

TEST_F(OwnEvents, AnUnfinishedCensusOrBatchDoesNotCount) {
  Log log = defined_log(format::HeapKind::closures, kFull, format::Breakdown::site, "void");
  log.add(Event::census_rows, 1, rows_of<format::CensusRow>({{3, {100, 20, 0}}}));
  end_census(log, 1);
  log.add(Event::correction_rows, 2, rows_of<format::Correction>({{3, 1, {100, 0}}}));
  log.add(Event::census_rows, 2, rows_of<format::CensusRow>({{3, {900, 0, 0}}}));
  write("log", log.unfinished());
  EXPECT_EQ(report("log")["peak_bytes"], 100);
  EXPECT_EQ(report("log --ignore-run-filters")["peak_bytes"], 120);
  EXPECT_THAT(report("log")["warnings"][0], HasSubstr("overstates drag and void"));
}

TEST_F(OwnEvents, RetainersShowWhoHoldsTheDrag) {
  Log log = defined_log(format::HeapKind::closures, kFull | format::holds::retainers,
                        format::Breakdown::retainer);
  log.add(Event::retainer_set, 0, Fields().u32(4).u8(0).u32(1).u32(2))
      .add(Event::retainer_set, 0, Fields().u32(5).u8(0));
  log.add(Event::census_rows, 1, rows_of<format::CensusRow>({{3, {10, 20, 70}}}));
  log.add(Event::retainer_rows, 1,
          rows_of<format::RetainerRow>({{4, 3, {0, 0, 70}}, {5, 3, {10, 20, 0}}}));
  end_census(log, 1);
  log.add(Event::retainer_rows, 2, rows_of<format::RetainerRow>({{5, 3, {10, 20, 70}}}));
  end_census(log, 2);
  write("log", log.finished());
  EXPECT_EQ(
      output("hp2report log --only drag --format censuses"),
      "time,band,bytes,location\n1.000000000,\"outer,inner\",70,A.cpp:1\n2.000000000,MANY,70,\n");
  EXPECT_EQ(report("log --only drag")["top"][0]["label"], "(4)outer,inner");
}

TEST_F(OwnEvents, ALibrarySiteIsShownUnderItsCaller) {
  Log log = defined_log(format::HeapKind::closures, kFull, format::Breakdown::site);
  log.ipe(0x101, "filter", "include/dragnet/list.hpp:100")
      .add(Event::census_rows, 1, rows_of<format::CensusRow>({{3, {8, 0, 0}}}));
  end_census(log, 1);
  write("log", log.finished());
  const json band = report("log")["top"][0];
  EXPECT_EQ(band["name"], "filter under outer");
  EXPECT_EQ(band["location"], "A.cpp:1");
}

TEST_F(OwnEvents, AChangeWithinTheSamplingErrorIsNoise) {
  const auto write_run = [this](const char* name, std::int64_t rough, std::int64_t fine) {
    Log log =
        defined_log(format::HeapKind::closures, format::holds::estimates, format::Breakdown::site);
    log.add(Event::census_rows, 1,
            rows_of<format::CensusRow>(
                {{12, {rough, 0, 0}, 0, 1'000'000}, {15, {fine, 0, 0}, 0, 50'000}}));
    end_census(log, 1);
    write(name, log.finished());
  };
  write_run("before", 4'000'000, 2'000'000);
  write_run("same", 6'000'000, 2'100'000);
  write_run("worse", 6'000'000, 3'000'000);
  EXPECT_EQ(run("hp2report check same --baseline before --max-band-growth 1%").status, 0);
  EXPECT_EQ(run("hp2report check worse --baseline before --max-band-growth 1%").status, 1);
  const json diff = report("diff before worse");
  EXPECT_EQ(diff["changes"][0]["within_error"], true);
  EXPECT_EQ(diff["changes"][1]["within_error"], false);
  EXPECT_THAT(diff["findings"][0]["text"], HasSubstr("site1 (S.cpp:1) changed most: +1.00 MB"));
}

TEST_F(OwnEvents, ABandsChangeIsJudgedByItsErrorAtItsOwnPeak) {
  // The band is gone by the heap's peak, where the sampling has become much coarser.
  const auto write_run = [this](const char* name, std::int64_t early) {
    Log log =
        defined_log(format::HeapKind::closures, format::holds::estimates, format::Breakdown::site);
    log.add(Event::census_rows, 1, rows_of<format::CensusRow>({{15, {early, 0, 0}, 0, 50'000}}));
    end_census(log, 1);
    log.add(Event::census_rows, 2,
            rows_of<format::CensusRow>(
                {{12, {20'000'000, 0, 0}, 0, 4'000'000}, {15, {0, 0, 0}, 0, 0}}));
    end_census(log, 2);
    write(name, log.finished());
  };
  write_run("before", 2'000'000);
  write_run("same", 2'100'000);
  write_run("worse", 3'000'000);
  EXPECT_EQ(report("diff before same")["changes"][0]["within_error"], true);
  EXPECT_EQ(report("diff before worse")["changes"][0]["within_error"], false);
}

TEST_F(OwnEvents, UnderAByteClockASlowMachineHidesNoLeak) {
  const auto leaks_under = [this](std::uint32_t contents) {
    Log log = defined_log(format::HeapKind::closures, contents, format::Breakdown::site);
    std::uint32_t time = 0;
    for (std::int64_t census = 1; census <= 64; ++census) {
      time += census <= 56 ? 1 : 10;
      log.add(Event::census_rows, time,
              rows_of<format::CensusRow>({{15, {census * 100'000, 0, 0}, 0, 0}}));
      end_census(log, time);
    }
    write("log", log.finished());
    return report("log")["leaks"];
  };
  EXPECT_EQ(leaks_under(0).size(), 0) << "by the wall clock it has levelled off";
  const json leaks = leaks_under(format::holds::byte_clock);
  ASSERT_EQ(leaks.size(), 1);
  EXPECT_NEAR(leaks[0]["bytes_per_second"], 47 * 100'000 / 119.0, 1000);
}

TEST_F(OwnEvents, EstimatesComeWithTheirErrorResidentMemoryAndNotices) {
  Log log = defined_log(format::HeapKind::native, format::holds::stacks | format::holds::estimates,
                        format::Breakdown::site);
  log.add(Event::program_args, 0, Fields().u32(0).z("/usr/bin/python3").z("app.py"))
      .add(Event::notice, 0, Fields().z("Touches cannot be seen."));
  log.add(Event::census_rows, 1,
          rows_of<format::CensusRow>(
              {{3, {4'000'000, 0, 0}, 0, 300'000}, {15, {6'000'000, 0, 0}, 0, 400'000}}));
  end_census(log, 1, 0, 200'000'000);
  write("log", log.finished());
  EXPECT_EQ(report("log")["peak_error"], 500'000);
  const std::string summary = output("hp2report log --no-page");
  for (const char* part : {"Peak 10.0 MB ± 500 kB", "Resident memory 200 MB", "PYTHONMALLOC=malloc",
                           "Touches cannot be seen."}) {
    EXPECT_THAT(summary, HasSubstr(part));
  }
}

TEST_F(OwnEvents, ARowForAnUndefinedCellIsDamage) {
  write("log", defined_log(format::HeapKind::closures, kFull, format::Breakdown::site)
                   .add(Event::census_rows, 1, rows_of<format::CensusRow>({{1, {8, 0, 0}}}))
                   .finished());
  EXPECT_THAT(report("log")["damage"], HasSubstr("cell 1 is used before it is defined"));
}

}  // namespace
}  // namespace dragnet::test
