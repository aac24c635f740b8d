#include <algorithm>
#include <random>
#include <sstream>

#include "tests/native/run.hpp"

namespace dragnet::test {
namespace {

using Survival = NativeTest;

TEST_F(Survival, MemoryAndMappingsStayFlatAtTheShortestInterval) {
  const Outcome outcome = profile(program("churn") + " 8", "-q -i 0.001");
  ASSERT_EQ(outcome.status, 0);
  std::vector<long> resident;
  std::vector<long> mappings;
  std::istringstream lines(outcome.out);
  for (long kilobytes = 0, count = 0; lines >> kilobytes >> count;) {
    resident.push_back(kilobytes);
    mappings.push_back(count);
  }
  ASSERT_GE(resident.size(), 10U);
  const auto growth = [](const std::vector<long>& series) {
    const auto middle = series.begin() + std::ssize(series) / 2;
    return *std::max_element(middle, series.end()) - *std::max_element(series.begin(), middle);
  };
  EXPECT_LT(growth(resident), 2000) << outcome.out;
  EXPECT_LT(growth(mappings), 200) << outcome.out;
  EXPECT_GT(summary().censuses, 300);
}

TEST_F(Survival, EveryLogOpensAfterAKillAtARandomMoment) {
  // Each wait starts when the log has been begun, which is before the program's main.
  const Outcome outcome = run(
      "RANDOM=1; for i in $(seq 200); do DRAGNET_OUTPUT=$i.eventlog DRAGNET_INTERVAL=0.001 "
      "LD_PRELOAD=" +
      quote(DRAGNET_PRELOAD) + " " + program("churn") +
      " 60 & until [ -s $i.eventlog ]; do :; done; sleep 0.0$((RANDOM % 5))$((RANDOM % 10)); "
      "kill -9 $!; wait $!; hp2report --json $i.eventlog | grep -c '\"truncated\": true'; done");
  EXPECT_EQ(std::ranges::count(outcome.out, '1'), 200) << outcome.err;
}

TEST_F(Survival, DamagedNativeEventsNeverCrashTheReport) {
  ASSERT_EQ(profile(program("names"), "-q --seed 1").status, 0);
  const std::string log = read_file(folder_ / "run.eventlog");
  const std::size_t body = log.find("datb");
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = log;
    for (int flip = 0; flip < 10; ++flip) {
      damaged[body + random() % (log.size() - body)] = static_cast<char>(random());
    }
    write_file(folder_ / "damaged.eventlog", damaged);
    const int status = run("hp2report --json --roll-up --save-names damaged.eventlog").status;
    ASSERT_TRUE(status == 0 || status == 2) << "trial " << trial << " ended with " << status;
  }
}

}  // namespace
}  // namespace dragnet::test
