#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "tests/embed/profile.hpp"
#include "tests/support/command.hpp"

namespace dragnet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Api, TheLibraryExportsTheHeadersFunctionsAndNothingElse) {
  const Outcome exported = shell("nm -D --defined-only " + quote(DRAGNET_LIBRARY) +
                                 R"( | awk '$2 != "A" { sub("@.*", "", $3); print $3 }' | sort)");
  const Outcome declared = shell(R"(grep -oP '^[a-z].* \Kdragnet_\w+(?=\()' dragnet.h | sort)",
                                 DRAGNET_SOURCE_DIR "/include/dragnet");
  EXPECT_THAT(declared.out, HasSubstr("dragnet_born\n"));
  EXPECT_EQ(exported.out, declared.out);
}

TEST(Api, WithoutAHeapProfileThereIsNoProfilerAndTheFlagsAreStillTakenOut) {
  std::vector<std::string> words{"host", "a", "+RTS", "-i1", "-RTS", "b", "--RTS", "+RTS"};
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  int argc = static_cast<int>(words.size());
  dragnet_profiler* profiler = nullptr;
  ASSERT_EQ(dragnet_start(&profiler, &argc, argv.data(), nullptr, 0), 0);
  EXPECT_THAT(std::vector<std::string>(argv.data(), argv.data() + argc),
              ElementsAre("host", "a", "b", "+RTS"));
  EXPECT_EQ(argv[argc], nullptr);
  EXPECT_EQ(profiler, nullptr);
  EXPECT_EQ(dragnet_born(profiler, DRAGNET_MAIN, 0, 8), 0U);
}

TEST(Api, FlagsThatCannotBeServedAreRefusedWithTheReason) {
  for (const auto& [flags, reason] : {std::pair{"-hr", "pointers"},
                                      {"-hc -p", "time profile"},
                                      {"-hi -ix", "seconds"},
                                      {"-Z", "unknown RTS option"}}) {
    const Scratch folder;
    const Outcome run = shell(std::string("embed-churn 0 +RTS ") + flags, folder.path());
    EXPECT_NE(run.status, 0) << flags;
    EXPECT_THAT(run.err, HasSubstr(reason));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

TEST(Api, RecursionMakesNoNewStacks) {
  Profile profile("-hc");
  const dragnet_centre even = dragnet_add_centre(profile, "even", "M", "m.c:1");
  const dragnet_centre odd = dragnet_add_centre(profile, "odd", "M", "m.c:2");
  const dragnet_stack outer = dragnet_push(profile, DRAGNET_MAIN, even);
  const dragnet_stack inner = dragnet_push(profile, outer, odd);
  EXPECT_EQ(dragnet_push(profile, inner, even), outer);
  dragnet_born(profile, inner, profile.site("make"), 40);
  profile.finish();
  EXPECT_THAT(read_file(profile.hp()), HasSubstr("odd/even\t40\n"));
}

TEST(Api, ObjectsBelongToTheUserEraOfTheirBirth) {
  Profile profile("-he");
  for (const unsigned era : {1, 2}) {
    dragnet_set_era(profile, era);
    dragnet_born(profile, DRAGNET_MAIN, profile.site("make"), 100 * era);
  }
  profile.finish();
  EXPECT_THAT(read_file(profile.hp()), HasSubstr("1\t100\n2\t200\n"));
}

TEST(Api, TheByteClockTakesACensusAfterEachStep) {
  const Scratch folder;
  const std::string flags =
      "-hi -l --census-bytes=1000 -ol" + (folder / "log") + " -po" + (folder / "a");
  dragnet_profiler* profiler = nullptr;
  ASSERT_EQ(dragnet_start(&profiler, nullptr, nullptr, flags.c_str(), 0), 0);
  const dragnet_site site = dragnet_add_site(profiler, nullptr, nullptr, nullptr, nullptr, 0);
  for (int i = 0; i < 55; ++i) dragnet_born(profiler, DRAGNET_MAIN, site, 100);
  dragnet_finish(profiler);
  const nlohmann::json report = report_of(folder / "log");
  EXPECT_EQ(report["samples"], 6);
  EXPECT_EQ(report["peak_bytes"], 5500);
  EXPECT_FALSE(report.contains("waste_share"));
}

TEST(Api, ThreadsLoseNoBytes) {
  Profile profile("-hi", DRAGNET_REPORTS_USE | DRAGNET_THREADS);
  const auto work = [&] {
    const dragnet_site site = profile.site("make");
    for (int i = 0; i < 20000; ++i) {
      dragnet_tag tag = dragnet_born(profile, DRAGNET_MAIN, site, 10);
      dragnet_used(profile, &tag, 10);
      if (i % 2 == 0) dragnet_died(profile, tag, 10);
      if (i % 1000 == 0) dragnet_census(profile);
    }
  };
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();
  profile.finish();
  EXPECT_EQ(report_of(profile.log())["top"][0]["bytes_at_end"], 4 * 10000 * 10);
}

TEST(Api, AForkedChildLeavesItsParentsLogAlone) {
  Profile profile("-hi", DRAGNET_THREADS);
  const dragnet_site site = profile.site("make");
  dragnet_born(profile, DRAGNET_MAIN, site, 64);
  if (fork() == 0) {
    dragnet_born(profile, DRAGNET_MAIN, site, 5000);
    dragnet_mark(profile, "child");
    profile.finish();
    _exit(0);
  }
  int status = -1;
  wait(&status);
  EXPECT_EQ(status, 0);
  profile.finish();
  const nlohmann::json report = report_of(profile.log());
  EXPECT_EQ(report["samples"], 1);
  EXPECT_EQ(report["peak_bytes"], 64);
}

TEST(Api, AWrongIdEndsTheProfileWithOneMessageAndAWholeLog) {
  const std::function<void(Profile&)> mistakes[] = {
      [](Profile& profile) { dragnet_born(profile, DRAGNET_MAIN, 99, 8); },
      [](Profile& profile) { dragnet_born(profile, 99, 0, 8); },
      [](Profile& profile) { dragnet_push(profile, DRAGNET_MAIN, 99); },
      [](Profile& profile) { dragnet_died(profile, UINT64_MAX, 8); }};
  for (const auto& mistake : mistakes) {
    Profile profile("-hi");
    dragnet_born(profile, DRAGNET_MAIN, profile.site("make"), 64);
    dragnet_census(profile);
    testing::internal::CaptureStderr();
    mistake(profile);
    mistake(profile);
    profile.finish();
    const std::string said = testing::internal::GetCapturedStderr();
    EXPECT_THAT(said, HasSubstr("that this profiler did not make"));
    EXPECT_EQ(std::ranges::count(said, '\n'), 1);
    EXPECT_EQ(report_of(profile.log())["peak_bytes"], 64);
  }
}

TEST(Api, ALogThatCannotBeWrittenCostsOneMessage) {
  const Scratch folder;
  const Outcome run = shell("embed-churn 0.02 +RTS -hi -l -olnowhere/log", folder.path());
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("cannot write nowhere/log"));
  EXPECT_EQ(std::ranges::count(run.err, '\n'), 1);
}

}  // namespace
}  // namespace dragnet::test
