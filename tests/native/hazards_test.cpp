// Each program in hazards/ behaves as it does unprofiled, and leaves a log with its site.
#include <csignal>

#include "tests/native/run.hpp"

namespace dragnet::test {
namespace {

constexpr int kProgramSkipped = 77;
constexpr double kSiteBytes = 16 << 20;

class Hazards : public NativeTest {
 protected:
  // False if the machine does not allow what the program needs.
  bool behaves(const std::string& name, const std::string& arguments = "", int status = 0) {
    const Outcome outcome = expect_unchanged(program(name) + " " + arguments, "-i 0.02");
    if (outcome.status == kProgramSkipped) return false;
    EXPECT_EQ(outcome.status, status) << outcome.err;
    summary_ = summary();
    EXPECT_GT(summary_.band("make_held").peak, 0.4 * kSiteBytes);
    return true;
  }

  Summary summary_;
};

class EachHazard : public Hazards, public testing::WithParamInterface<const char*> {};

TEST_P(EachHazard, ChangesNothingAndLeavesAWholeLog) {
  if (!behaves(GetParam())) GTEST_SKIP() << "this needs privileges that the test does not have";
  EXPECT_FALSE(summary_.is_truncated);
  EXPECT_TRUE(summary_.has_biography);
  expect_ghc_accepts();
}

INSTANTIATE_TEST_SUITE_P(, EachHazard,
                         testing::Values("threads", "raw_fork", "exceptions", "replaced_new",
                                         "every_function", "links_jemalloc", "realloc",
                                         "small_stacks"),
                         [](const auto& test) { return test.param; });

class EachConfinement : public EachHazard {};

TEST_P(EachConfinement, StillSeesThatBlocksAreIdle) {
  if (!behaves(GetParam())) GTEST_SKIP() << "this needs privileges that the test does not have";
  EXPECT_FALSE(summary_.is_truncated);
  EXPECT_LT(summary_.band("make_held").use, 0.6);
}

INSTANTIATE_TEST_SUITE_P(, EachConfinement,
                         testing::Values("closed_descriptors", "chroot", "keep_capabilities",
                                         "mlockall", "unshare", "signal_handlers",
                                         "main_thread_exits"),
                         [](const auto& test) { return test.param; });

TEST_F(Hazards, ForkedChildHasItsOwnLogWithWhatItInherited) {
  ASSERT_TRUE(behaves("fork"));
  EXPECT_FALSE(summary_.has("make_in_child"));
  EXPECT_LT(summary_.band("make_held").use, 0.6) << "shared pages must still be cleared";
  const Summary child = summary("run.fork.*.eventlog");
  EXPECT_FALSE(child.is_truncated);
  EXPECT_GT(child.band("make_in_child").peak, 0.4 * kSiteBytes);
  EXPECT_GT(child.band("make_held").peak, 0.4 * kSiteBytes);
  EXPECT_EQ(child.band("make_held").allocated, 0);
}

TEST_F(Hazards, ExecKeepsTheLogOfEachProgram) {
  ASSERT_TRUE(behaves("exec"));
  EXPECT_FALSE(summary_.has("make_before_exec"));
  EXPECT_TRUE(summary("run.before-exec.*.eventlog").has("make_before_exec"));
}

TEST_F(Hazards, SpawnedChildHasItsOwnLog) {
  ASSERT_TRUE(behaves("posix_spawn"));
  const Summary child = summary("run.posix_spawn.*.eventlog");
  EXPECT_TRUE(child.has("make_in_child"));
  EXPECT_FALSE(child.has("make_held"));
}

TEST_F(Hazards, UnloadedPluginsKeepTheirOwnNames) {
  ASSERT_TRUE(behaves("dlopen"));
  EXPECT_GT(summary_.band("make_later").peak, 0.4 * kSiteBytes);
}

TEST_F(Hazards, SystemCallsSucceedAndCountAsUse) {
  ASSERT_TRUE(behaves("system_calls"));
  EXPECT_GT(summary_.band("make_for_kernel").use, 0.7);
  EXPECT_GT(summary_.band("make_held").void_, 0.7);
}

TEST_F(Hazards, ExitWithoutHandlersStillEndsTheLog) {
  for (const auto& [how, status] : {std::pair("_exit", 7), {"quick_exit", 8}}) {
    ASSERT_TRUE(behaves("sudden_end", how, status));
    EXPECT_FALSE(summary_.is_truncated) << how;
  }
}

TEST_F(Hazards, ExitFromASignalHandlerDoesNotHang) {
  for (int round = 0; round < 3; ++round) ASSERT_TRUE(behaves("sudden_end", "handler", SIGALRM));
}

TEST_F(Hazards, FatalSignalsLeaveANamedLogThatSaysItIsCutShort) {
  for (const auto& [how, signal] : {std::pair("abort", SIGABRT), {"kill", SIGKILL}}) {
    ASSERT_TRUE(behaves("sudden_end", how, 128 + signal));
    EXPECT_TRUE(summary_.is_truncated) << how;
    EXPECT_LT(summary_.band("make_held").use, 0.6) << how;
  }
}

TEST_F(Hazards, FullDiskEndsTheLogAndNotTheProgram) {
  const std::string mount = "mkdir -p small && mount -t tmpfs -o size=256k none small && cd small";
  if (run("unshare -rm sh -c " + quote(mount)).status != 0) {
    GTEST_SKIP() << "this needs a mount namespace";
  }
  const Outcome outcome =
      run("unshare -rm sh -c " + quote(mount + " && dragnet -i 0.002 -o run.eventlog -- " +
                                       program("full_disk") + " && cp run.eventlog .."));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "ENOSPC\n");
  EXPECT_THAT(outcome.err, HasSubstr("No space left on device"));
  EXPECT_TRUE(summary().is_truncated);
  EXPECT_TRUE(summary().has("make_held"));
}

TEST_F(Hazards, FileSizeLimitEndsTheLogAndNotTheProgram) {
  const Outcome outcome = run("(ulimit -f 8; dragnet -i 0.002 -o run.eventlog -- " +
                              program("threads") + " 2>&1) | cat");
  EXPECT_THAT(outcome.out, HasSubstr("joined\n"));
  EXPECT_THAT(outcome.out, HasSubstr("File too large"));
  EXPECT_TRUE(summary().is_truncated);
}

TEST_F(Hazards, ANewPidNamespaceEndsTheLogAndTheChildHasItsOwn) {
  if (run("unshare -rpf true").status != 0) GTEST_SKIP() << "this needs namespaces";
  expect_unchanged("unshare -rpf " + program("known_heap"));
  EXPECT_FALSE(summary().is_truncated);
  EXPECT_TRUE(summary("run.known_heap.1.eventlog").has("make_huge"));
}

TEST_F(Hazards, WithoutTouchesThereIsAHeapProfileAndTheReason) {
  if (!behaves("no_madvise")) GTEST_SKIP() << "this needs seccomp";
  EXPECT_FALSE(summary_.has_biography);
  EXPECT_THAT(run("hp2report --no-page run.eventlog").out, HasSubstr("MADV_COLD"));
}

}  // namespace
}  // namespace dragnet::test
