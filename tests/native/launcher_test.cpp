#include <unistd.h>

#include <csignal>

#include "tests/native/run.hpp"

namespace dragnet::test {
namespace {

using Launcher = NativeTest;

// Shell text that waits until the file is not empty.
std::string await(const std::string& file) {
  return "for _ in $(seq 2000); do [ -s " + file + " ] && break; sleep 0.01; done; ";
}

TEST_F(Launcher, PassesOnArgumentsStreamsAndStatus) {
  const std::string command =
      R"(sh -c 'printf "<%s>" "$@"; cat; echo three >&3; exit 42' sh -o '' -- '[a,b]' --help 'a b')";
  for (const char* dashes : {"-- ", ""}) {
    const Outcome outcome = run("echo in | dragnet " + (dashes + command) + " 3>&1");
    EXPECT_EQ(outcome.status, 42);
    EXPECT_EQ(outcome.out, "<-o><><--><[a,b]><--help><a b>in\nthree\n");
    EXPECT_THAT(outcome.err, HasSubstr("census"));
  }
  EXPECT_FALSE(summary("sh.eventlog").is_truncated);
}

TEST_F(Launcher, LeavesSignalMasksAndDescriptorsAsTheyWere) {
  const std::string show = "env --list-signal-handling ls /proc/self/fd <&- 2>&1";
  const std::string ignoring = "exec env --ignore-signal=HUP,CHLD --block-signal=USR2 ";
  EXPECT_EQ(run(ignoring + "dragnet -q -- " + show).out, run(ignoring + show).out);
}

TEST_F(Launcher, PassesOnSignals) {
  const Outcome outcome =
      run("dragnet -- sh -c 'trap \"echo got; exit 9\" USR1; echo >up; while :; do sleep 0.01; "
          "done' & " +
          await("up") + "kill -USR1 $!; wait $!");
  EXPECT_EQ(outcome.status, 9);
  EXPECT_EQ(outcome.out, "got\n");
}

// Real-time signals queue, so each delivery is counted.
TEST_F(Launcher, ASignalToTheProcessGroupComesOnce) {
  const Outcome outcome =
      run("setsid dragnet -q -- " + program("count_signals") + " >out & " + await("out") +
          "sleep 0.2; kill -RTMIN -- -$!; kill -RTMIN $!; kill -RTMIN -- -$!; "
          "kill -RTMAX $!; wait $!; cat out");
  EXPECT_EQ(outcome.out, "ready\n3\n");
}

TEST_F(Launcher, ASignalToEachProcessInTurnComesOnce) {
  const std::string token = "token-" + std::to_string(getpid());
  const auto count_after = [&](const std::string& sending) {
    return run("rm -f out; t=" + token + "; dragnet -q -o \"$t\"-log -- " +
               program("count_signals") + " \"$t\"-word >out & " + await("out") +
               "until pgrep -P $! signal-witness >/dev/null; do sleep 0.01; done; " + sending +
               "; kill -RTMAX $!; wait $!; cat out")
        .out;
  };
  EXPECT_EQ(count_after("kill -RTMIN $! $(pgrep -P $!)"), "ready\n1\n") << "as systemd does";
  EXPECT_EQ(count_after("pkill -RTMIN -f \"$t\"-word"), "ready\n1\n");
  EXPECT_EQ(count_after("pkill -RTMIN -f \"$t\"-log"), "ready\n1\n");
  EXPECT_EQ(count_after("for _ in {1..200}; do kill -RTMIN $!; done"), "ready\n200\n");
}

TEST_F(Launcher, ReportsWhileTheProgramRunsAndAfterItIsStopped) {
  const Outcome outcome =
      run("dragnet -o run.eventlog -- " + program("churn") + " 60 >/dev/null & " +
          await("run.eventlog") +
          "sleep 0.5; hp2report --no-page run.eventlog 2>&1; dragnet -o run.eventlog true; "
          "kill $!; wait $!");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.out, HasSubstr("churn.c:"));
  EXPECT_THAT(outcome.err, HasSubstr("a running program is writing run.eventlog"));
  EXPECT_THAT(outcome.err, HasSubstr("churn.c:"));
}

TEST_F(Launcher, SummarisesTheChildThatDidTheWorkAndListsTheRest) {
  const Outcome outcome = profile("sh -c " + quote(program("known_heap") + "; true"));
  EXPECT_THAT(outcome.err, HasSubstr("make_huge"));
  EXPECT_THAT(outcome.err, HasSubstr("Other processes"));
}

TEST_F(Launcher, AShellThatOnlyExecsLeavesNoLogOfItsOwn) {
  EXPECT_EQ(profile("sh -c " + quote("sleep 0; exec " + program("known_heap"))).status, 0);
  EXPECT_EQ(run("ls").out, "run.eventlog\n");
  EXPECT_TRUE(summary().has("make_huge"));
}

TEST_F(Launcher, RefusesClearlyBeforeRunningAnything) {
  const auto expect_refusal = [&](const std::string& arguments, int status, const char* cause) {
    const Outcome outcome = run("dragnet " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  expect_refusal("", 125, "no program");
  expect_refusal("--", 125, "no program");
  expect_refusal("--bogus echo hi", 125, "--bogus");
  expect_refusal("-i 0 echo hi", 125, "--interval");
  expect_refusal("-i nan echo hi", 125, "--interval");
  expect_refusal("-o missing/x.eventlog echo hi", 125, "missing/x.eventlog");
  expect_refusal("./absent", 127, "absent");
  write_file(folder_ / "text", "");
  expect_refusal("./text", 126, "Permission denied");
  EXPECT_EQ(run("ls").out, "text\n");
}

TEST_F(Launcher, HasHelpAndAVersion) {
  EXPECT_THAT(run("dragnet --help").out, HasSubstr("Examples:"));
  EXPECT_THAT(run("dragnet --version").out, testing::StartsWith("dragnet "));
}

TEST_F(Launcher, ExplainsProgramsThatItCannotSeeInto) {
  for (const auto& [name, cause] :
       {std::pair("static_hello", "statically linked"), {"own_allocator", "its own allocator"}}) {
    const Outcome outcome = profile(program(name));
    EXPECT_EQ(outcome.out, "ran\n");
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_THAT(outcome.err, Not(HasSubstr("census")));
  }
}

TEST_F(Launcher, ExplainsAnExecThatItCannotFollow) {
  EXPECT_THAT(profile("env -i " + program("hello")).err, HasSubstr("given no LD_PRELOAD"));
}

TEST_F(Launcher, ExplainsASetuidProgram) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file away";
  ASSERT_EQ(run("cp " + program("hello") + " . && chown 65534 hello && chmod u+s hello").status, 0);
  const Outcome outcome = profile("./hello");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("setuid"));
}

TEST_F(Launcher, RunsASanitizedProgramWithoutTheLibrary) {
  write_file(folder_ / "a.c", "int main(void) { return 5; }");
  if (run("cc -fsanitize=address a.c").status != 0) GTEST_SKIP() << "cc cannot link ASan";
  const Outcome outcome = run("ASAN_OPTIONS=detect_leaks=0 dragnet ./a.out");
  EXPECT_EQ(outcome.status, 5);
  EXPECT_THAT(outcome.err, HasSubstr("sanitizer"));
}

TEST_F(Launcher, FindsItsPartsWhereverTheyAreMoved) {
  const Outcome outcome =
      run("mkdir -p 'a b/bin' 'a b/lib' && cp $(command -v dragnet hp2report) 'a b/bin' && cp " +
          quote(DRAGNET_PRELOAD) +
          " 'a b/lib' && ln -s 'a b/bin/dragnet' link && PATH=/nowhere ./link " +
          program("known_heap"));
  EXPECT_THAT(outcome.err, HasSubstr("make_huge"));
}

TEST_F(Launcher, TheLibraryWorksAloneAndOverwritesNothing) {
  const std::string preload = "LD_PRELOAD=" + quote(DRAGNET_PRELOAD) + " ";
  EXPECT_EQ(run(preload + program("known_heap")).err, "");
  EXPECT_TRUE(summary("known_heap.*.eventlog").has("make_huge"));
  expect_ghc_accepts("known_heap.*.eventlog");

  const std::string again = "DRAGNET_OUTPUT=run.eventlog DRAGNET_INTERVAL=soon " + preload;
  EXPECT_EQ(run(again + program("known_heap") + " && " + again + program("hello")).status, 3);
  EXPECT_TRUE(summary().has("make_huge"));
  EXPECT_THAT(run("hp2report --no-page run.hello.*.eventlog").out, HasSubstr("DRAGNET_INTERVAL"));
}

TEST_F(Launcher, TheLibraryLendsTheProgramNoRuntimeAndLogsNoEnvironment) {
  EXPECT_THAT(run("ldd " + quote(DRAGNET_PRELOAD)).out, Not(HasSubstr("libstdc++")));
  EXPECT_EQ(run("TOKEN=hunter2 dragnet -o run.eventlog " + program("hello")).status, 3);
  EXPECT_THAT(read_file(folder_ / "run.eventlog"), Not(HasSubstr("hunter2")));
}

TEST_F(Launcher, MarkersAndPhasesReachTheReportAndAreHarmlessWithoutIt) {
  EXPECT_EQ(expect_unchanged(program("hello")).out, "ran\n");
  EXPECT_THAT(run("hp2report events run.eventlog").out, HasSubstr("from plain C"));

  EXPECT_EQ(expect_unchanged(program("names"), "--seed 1").status, 0);
  const Summary phases = summary("run.eventlog --by era");
  EXPECT_NEAR(phases.band("start-up").peak, 200e6, 10e6);
  EXPECT_NEAR(phases.band("serving").peak, 120e6, 20e6);
}

}  // namespace
}  // namespace dragnet::test
