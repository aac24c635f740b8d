#include "tests/hp2report/support/command_test.hpp"

namespace dragnet::test {
namespace {

class Parallelism : public CommandTest {
 protected:
  // One conjunction from 1 s to 9 s. Its starter works until 5 s, with a run of the same
  // conjunction inside. A thief runs the other conjunct from 2 s, but waits on a future for 1 s.
  void SetUp() override {
    const Fields outer = Fields().u64(0xA0);
    const Fields inner = Fields().u64(0xB0);
    Log log;
    log.add(Event::intern_string, 0, Fields().raw("fib \"x\"").u32(4));
    log.on(1)
        .add(Event::conj_spark_steal, 2, Fields().u16(0).u32(77))
        .add(Event::run_thread, 2, Fields().u32(2))
        .add(Event::future_wait_suspended, 3, Fields().u64(0xF0))
        .add(Event::stop_thread, 3, Fields().u32(2).u16(4))
        .add(Event::run_thread, 4, Fields().u32(2))
        .add(Event::end_par_conjunct, 9, outer)
        .add(Event::stop_thread, 9, Fields().u32(2).u16(5));
    log.on(0)
        .add(Event::run_thread, 0, Fields().u32(1))
        .add(Event::start_par_conj, 1, Fields(outer).u32(4))
        .add(Event::conj_spark_create, 1, Fields(outer).u32(77))
        .add(Event::start_par_conj, 2, Fields(inner).u32(4))
        .add(Event::end_par_conjunct, 3, inner)
        .add(Event::end_par_conj, 3, inner)
        .add(Event::end_par_conjunct, 5, outer)
        .add(Event::stop_thread, 5, Fields().u32(1).u16(4))
        .add(Event::gc_start, 6)
        .add(Event::gc_end, 7)
        .add(Event::run_thread, 9, Fields().u32(1))
        .add(Event::end_par_conj, 9, outer)
        .add(Event::stop_thread, 10, Fields().u32(1).u16(5));
    write("log", log.finished());
  }
};

TEST_F(Parallelism, EachCapabilityRunsCollectsOrIdles) {
  const json parallel = report("log")["parallel"];
  EXPECT_EQ(parallel["capabilities"][0]["running"], 6);
  EXPECT_EQ(parallel["capabilities"][0]["collecting"], 1);
  EXPECT_EQ(parallel["capabilities"][1]["idle"], 4);
  EXPECT_EQ(parallel["capabilities"][1]["sparks"]["stolen"], 1);
  EXPECT_DOUBLE_EQ(parallel["busy_capabilities"], 1.2);
  EXPECT_EQ(report("log --from 4 --to 6")["parallel"]["capabilities"][0]["running"], 1);
}

TEST_F(Parallelism, AConjunctionHasItsRunsSpeedUpAndWaiting) {
  EXPECT_EQ(
      report("log")["parallel"]["conjunctions"],
      json::parse(
          R"([{"name": "fib \"x\"", "runs": 2, "sparks": 1, "stolen": 1, "elapsed": 8, "work": 10,
                             "speed_up": 1.25, "barrier_wait": 4, "future_wait": 1}])"));
  EXPECT_THAT(output("hp2report log --no-page"), HasSubstr("1.25×"));
}

TEST_F(Parallelism, TheTraceHasASliceForEachSpanAndRun) {
  const json trace = json::parse(output("hp2report log --format trace"));
  std::map<std::string, int> phases;
  double microseconds = 0;
  for (const json& event : trace["traceEvents"]) {
    ++phases[event["ph"]];
    microseconds += event.value("dur", 0.0);
  }
  EXPECT_EQ(phases, (std::map<std::string, int>{{"M", 3}, {"X", 5}, {"b", 2}, {"e", 2}}));
  EXPECT_EQ(microseconds, 13e6);
}

TEST_F(Parallelism, SparkFatesComeFromTheCounters) {
  Log log;
  log.on(1).add(Event::run_thread, 0).add(Event::stop_thread, 1).on(0);
  write("log", log.add(Event::spark_counters, 2,
                       Fields().u64(100).u64(1).u64(2).u64(3).u64(4).u64(85).u64(5))
                   .finished());
  EXPECT_EQ(
      report("log")["parallel"]["sparks"],
      json::parse(R"({"created": 100, "dud": 1, "overflowed": 2, "converted": 3, "collected": 4,
                            "fizzled": 85, "remaining": 5, "stolen": 0})"));
  EXPECT_THAT(output("hp2report log --no-page"), HasSubstr("Most sparks fizzled"));
}

TEST_F(Parallelism, MercurysMandelbrotKeepsFourEnginesBusy) {
  SKIP_WITHOUT_PUBLIC_CORPUS();
  const json conjunction =
      report(quote(kPublic + "mandelbrot-mmc-2011-06-14.eventlog"))["parallel"]["conjunctions"][0];
  EXPECT_THAT(conjunction["name"], HasSubstr("mandelbrot.my_map"));
  EXPECT_EQ(conjunction["runs"], 800);
  EXPECT_EQ(conjunction["stolen"], 684);
  EXPECT_NEAR(conjunction["speed_up"], 4, 0.1);
}

}  // namespace
}  // namespace dragnet::test
