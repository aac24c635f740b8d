// Flags, limits and endings, seen from outside the process.
#include <csignal>
#include <random>

#include "tests/runtime/profiles.hpp"

namespace dragnet::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Process : public InFolder {
 protected:
  void expect_complete_log() {
    EXPECT_TRUE(file("scenario.eventlog").ends_with("\xFF\xFF"));
    EXPECT_THAT(events_of("scenario.eventlog"), HasSubstr("end prof sample"));
    output_of("hp2ps scenario.hp");
  }

  // Sends the signal once the program has printed a line. Job control keeps SIGINT as it is.
  Outcome interrupt(const std::string& arguments, int signal, const std::string& delay = "0") {
    return run("set -m; rm -f said; scenario " + arguments +
               " >said & until [ -s said ]; do sleep 0.002; done; sleep " + delay + "; kill -" +
               std::to_string(signal) + " $!; wait $!");
  }
};

TEST_F(Process, GivesTheProgramOnlyItsOwnArguments) {
  EXPECT_EQ(output_of("scenario arguments a +RTS -hT -RTS b --RTS +RTS -s"),
            "arguments\na\nb\n+RTS\n-s\n");
}

TEST_F(Process, TakesFlagsFromTheEnvironmentButLogsNone) {
  output_of(
      "SECRET=hunter2 GHCRTS='-hT -l -L77 -olfrom-env.eventlog' scenario keep 9 +RTS "
      "-olwins.eventlog");
  EXPECT_EQ(file("from-env.eventlog"), "");
  EXPECT_THAT(file("wins.eventlog") + file("scenario.hp"),
              testing::AllOf(HasSubstr("keep"), Not(HasSubstr("hunter2")), Not(HasSubstr("-L77"))));
}

TEST_F(Process, IgnoresFlagsUnlessItOptsIn) {
  EXPECT_EQ(output_of("GHCRTS=-hT scenario no-opt-in +RTS -l -zz; ls"), "");
}

TEST_F(Process, IgnoresFlagsWhenSetuid) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can make a program setuid to another user";
  const Outcome outcome =
      run("chmod 777 .; cp $(command -v scenario) own; chown nobody own; chmod u+s own;"
          "GHCRTS=-hT ./own arguments +RTS -l; ls");
  if (outcome.out.find("own.hp") != std::string::npos &&
      run("findmnt -T . | grep nosuid").status == 0) {
    GTEST_SKIP() << "this file system ignores setuid";
  }
  EXPECT_EQ(outcome.out, "arguments\nown\n");
  EXPECT_THAT(outcome.err, HasSubstr("RTS options are ignored"));
}

TEST_F(Process, RefusesAnUnknownFlagAndNotesAnIdleOne) {
  const Outcome unknown = run("scenario keep 1 +RTS -zz");
  EXPECT_EQ(unknown.status, 1);
  EXPECT_EQ(unknown.out, "");
  EXPECT_THAT(unknown.err, StartsWith("scenario: unknown RTS option: -zz\n"));

  const Outcome idle = run("scenario keep 1 +RTS -A64m -G3");
  EXPECT_EQ(idle.out, "1\n");
  EXPECT_THAT(idle.err, HasSubstr("do nothing here: -A64m -G3"));
}

TEST_F(Process, DescribesItself) {
  EXPECT_THAT(output_of("scenario +RTS --info"), HasSubstr("(\"RTS way\", \"rts_thr_p\")"));
  const Outcome usage = run("scenario +RTS '-?'");
  EXPECT_EQ(usage.status, 1);
  EXPECT_THAT(usage.err, HasSubstr("-hi  by site"));
  EXPECT_THAT(run("scenario keep 1 +RTS -DI").err,
              ContainsRegex("Cons<long> scenarios.numbers tests/"));
}

TEST_F(Process, PrintsStatistics) {
  EXPECT_THAT(run("scenario keep 100000 +RTS -s").err,
              HasSubstr("2,400,000 bytes allocated in the heap"));
  EXPECT_THAT(run("scenario keep 100000 +RTS -t").err, StartsWith("<<ghc: 2400000 bytes"));
  output_of("scenario keep 10 +RTS -tstats --machine-readable");
  EXPECT_THAT(file("stats"), HasSubstr(" [(\"bytes allocated\", \"240\")\n"));
}

TEST_F(Process, EndsAtTheHeapLimitWithACompleteLog) {
  const Outcome outcome = run("scenario keep 100000000 +RTS -M8m -hi -l");
  EXPECT_EQ(outcome.status, 251);
  EXPECT_EQ(outcome.err,
            "scenario: Heap exhausted;\n"
            "scenario: Current maximum heap size is 8388608 bytes (8 MB).\n"
            "scenario: Use `+RTS -M<size>' to increase it.\n");
  expect_complete_log();
  EXPECT_GT(censuses_of("scenario.hp").back().begin()->second, 8'000'000);
}

TEST_F(Process, FreesDeadCyclesBeforeTheHeapLimitFails) { output_of("scenario cycles +RTS -M1m"); }

TEST_F(Process, ReusesTheSlabsOfOneSizeForTheNext) {
  const std::string statistics = run("scenario phases +RTS -t").err;
  const std::size_t end = statistics.find("M in use");
  EXPECT_LT(std::stoi(statistics.substr(statistics.rfind(' ', end))), 48) << statistics;
}

TEST_F(Process, EndsAtTheStackLimitPointingAtTheChain) {
  const Outcome outcome = run("scenario chain 1000000 +RTS -K100k -hi -l");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(
      outcome.err,
      ContainsRegex(
          "^scenario: Stack space overflow: current size 10[0-9]{4} bytes.\n"
          "scenario: Use `\\+RTS -Ksize -RTS' to increase it.\n"
          "Evaluation stack, innermost first:\n"
          "  thunk in scenarios.sum_of_chain \\(.*scenarios.cpp:[0-9]+\\), [0-9,]+ times\n$"));
  expect_complete_log();
}

#ifndef DRAGNET_SANITIZED
TEST_F(Process, EvaluatesTenMillionNestedThunks) {
  EXPECT_EQ(output_of("scenario chain 10000000"), "10000000\n");
}

// A sanitizer's own thread could be the one that fulfils it.
TEST_F(Process, ReportsADeadlock) {
  const Outcome outcome = run("scenario deadlock +RTS -N2 -hT");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, "scenario: thread blocked indefinitely on a future\n");
}
#endif

TEST_F(Process, ReportsALoopWithItsLine) {
  const Outcome outcome = run("scenario loop +RTS -hT -l");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, ContainsRegex("^scenario: <<loop>>\n.*thunk in .*scenarios.cpp:[0-9]+"));
  expect_complete_log();
}

TEST_F(Process, TracesExceptionsAndRunsHandlersUnderTheirOwnStack) {
  const Outcome outcome = run("scenario catch +RTS -xc -hc --no-automatic-heap-samples");
  EXPECT_THAT(outcome.err,
              ContainsRegex("-xc\\): std::invalid_argument\n  under scenarios.thrower .*\n"
                            "  called from scenarios.catch_under_own_stack .*thunk in"));
  EXPECT_EQ(censuses_of("scenario.hp")[0], (Census{{"catch_under_own_stack", 16}}));
}

TEST_F(Process, CountsWhatIsAliveAtExit) {
  // LeakSanitizer does not scan the stack that the context was started from.
  EXPECT_EQ(run("ASAN_OPTIONS=detect_leaks=0 scenario exit +RTS -hb -l").status, 7);
  EXPECT_EQ(censuses_of("scenario.hp").back(), (Census{{"VOID", 240}}));
  expect_complete_log();
}

TEST_F(Process, CompletesTheLogOnSignals) {
  for (const int signal : {SIGINT, SIGTERM}) {
    EXPECT_EQ(interrupt("forever +RTS -hb -l", signal).status, 128 + signal);
    expect_complete_log();
  }
}

TEST_F(Process, CompletesTheLogOnASignalWhileStuckInASystemCall) {
  EXPECT_EQ(interrupt("sleep +RTS -hT -l", SIGTERM).status, 128 + SIGTERM);
  EXPECT_EQ(censuses_of("scenario.hp").back(), (Census{{"Cons", 240}}));
  expect_complete_log();
}

TEST_F(Process, LeavesEveryFinishedCensusAfterAKill) {
  if (!installed("hp2report")) GTEST_SKIP() << "hp2report is not in this build";
  std::minstd_rand random(1);
  for (int kill = 0; kill < 200 && !HasFailure(); ++kill) {
    interrupt("forever +RTS -hb -l --no-automatic-heap-samples", SIGKILL,
              std::to_string(static_cast<double>(random() % 20000) / 1e6));
    const std::size_t announced = split(file("said"), '\n').size();
    const std::vector<Census> censuses =
        censuses_in(output_of("hp2report scenario.eventlog --format hp"));
    ASSERT_GE(censuses.size(), announced);
    // The list is read before the fifth census, and the corrections go out with the sixth.
    if (announced >= 6) {
      EXPECT_EQ(censuses[0], (Census{{"LAG", 24000}}));
    }
  }
}

TEST_F(Process, RunsOnWhenItsLogCannotBeWritten) {
  for (const auto& [command, reason] :
       {std::pair{"scenario keep 100000 +RTS -l -olmissing/x.eventlog",
                  "missing/x.eventlog: No such file"},
        {"scenario keep 100000 +RTS -hi -l -ol/dev/full", "/dev/full: No space left"},
        {"ulimit -f 4; scenario keep 100000 +RTS -l", "scenario.eventlog: File too large"}}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "100000\n");
    EXPECT_THAT(outcome.err, HasSubstr(reason));
    EXPECT_EQ(split(outcome.err, '\n').size(), 1);
  }
}

#ifndef DRAGNET_SANITIZED
TEST_F(Process, KeepsAForkedChildOutOfItsLog) {
  EXPECT_EQ(output_of("scenario fork +RTS -hb -l --no-automatic-heap-samples"), "child 0\n");
  EXPECT_EQ(censuses_of("scenario.hp").size(), 2);
  expect_complete_log();
}
#endif

TEST_F(Process, IsNotDeadlockedByAThreadThatNeverPolls) {
  EXPECT_EQ(output_of("timeout 60 scenario join +RTS -hi -i0.001"), "joined\n");
}

TEST_F(Process, ExplainsAThreadThatIsNotAttached) {
  EXPECT_THAT(run("scenario unattached").err, HasSubstr("not dragnet::attached"));
}

}  // namespace
}  // namespace dragnet::test
