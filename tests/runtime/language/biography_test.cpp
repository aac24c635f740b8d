// The biography as a program's own unit test would read it.
#include <algorithm>

#include "heap.hpp"

namespace dragnet::test {
namespace {

class Biographies : public Heap {
 protected:
  // The states of one closure at five censuses, given the eras in which it is read.
  static std::string sums_for(std::initializer_list<int> used_in) {
    const Biography before = biography_so_far();
    {
      const Ref<long> value = NEW(1L);
      for (int era = 1; era <= 5; ++era) {
        if (std::ranges::count(used_in, era) != 0) value.get();
        take_census();
      }
    }
    const Biography after = biography_so_far();
    const auto times = [](std::int64_t bytes, char letter) {
      return std::string(bytes / 16, letter);
    };
    return times(after.lag - before.lag, 'L') + times(after.use - before.use, 'U') +
           times(after.drag - before.drag, 'D') + times(after.void_ - before.void_, 'V');
  }

  void SetUp() override {
    if (take_census().live != 0) GTEST_SKIP() << "an earlier test's CAF is on the heap";
  }
};

TEST_F(Biographies, FollowGhcsTable) {
  EXPECT_EQ(sums_for({}), "VVVVV");
  EXPECT_EQ(sums_for({1}), "UDDDD");
  EXPECT_EQ(sums_for({3}), "LLUDD");
  EXPECT_EQ(sums_for({1, 4}), "UUUUD");
}

TEST_F(Biographies, AThunkLagsUntilItIsForced) {
  Lazy<long> thunk = LAZY([] { return 1L; });
  const Biography before = biography_so_far();
  EXPECT_EQ(take_census().void_, 16);
  thunk.take();
  EXPECT_EQ(biography_so_far().lag - before.lag, 2 * 16);
}

TEST_F(Biographies, ShowWhetherAFunctionLeavesDrag) {
  List<long> xs = list::range(1L, 100);
  list::length(xs);
  take_census();
  EXPECT_EQ(take_census().drag, 100 * 24);
  xs = nil;
  EXPECT_EQ(take_census().drag, 0);
}

}  // namespace
}  // namespace dragnet::test
