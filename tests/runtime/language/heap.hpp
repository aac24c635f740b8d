#pragma once

#include <gmock/gmock.h>

#include <dragnet/dragnet.hpp>

namespace dragnet::test {

#ifdef DRAGNET_TSAN
constexpr long kDeep = 3000;  // ThreadSanitizer keeps a bounded stack of its own
#elif defined(DRAGNET_ASAN)
constexpr long kDeep = 30'000;
#else
constexpr long kDeep = 200'000;
#endif

// Each test must leave the heap as it found it.
class Heap : public testing::Test {
 protected:
  [[nodiscard]] std::int64_t live() const { return take_census().live - before_; }

  void TearDown() override {
    // Another capability may take a moment to let go of a spark.
    for (int tries = 0; tries < 2000 && live() != 0; ++tries) {
      yield();
      const Blocking blocking;
      usleep(1000);
    }
    EXPECT_EQ(live(), 0);
  }

 private:
  std::int64_t before_ = take_census().live;
};

inline long add(Lazy<long> a, long b) { return a.take() + b; }

inline Lazy<long> chain_of(long length, Lazy<long> start) {
  for (; length != 0; --length) start = LAZY(add, std::move(start), 1L);
  return start;
}

}  // namespace dragnet::test
