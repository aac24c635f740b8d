#include <atomic>
#include <thread>

#include "heap.hpp"

namespace dragnet::test {
namespace {

using Parallel = Heap;

long parallel_fib(long n) {
  if (n < 2) return n;
  const auto [a, b] = PAR_CONJ(LAZY(parallel_fib, n - 1), LAZY(parallel_fib, n - 2));
  return *a + *b;
}

TEST_F(Parallel, ConjunctionsGiveTheSequentialAnswer) { EXPECT_EQ(parallel_fib(18), 2584); }

// Both must be inside it at once.
long meet(std::atomic<int>* arrived) {
  ++*arrived;
  const Blocking blocking;
  while (*arrived < 2) std::this_thread::yield();
  return gettid();
}

TEST_F(Parallel, AnIdleCapabilitySteals) {
  std::atomic<int> arrived = 0;
  const auto [first, second] = PAR_CONJ(LAZY(meet, &arrived), LAZY(meet, &arrived));
  EXPECT_NE(*first, *second);
}

long slow_count(std::atomic<int>* runs) {
  for (int i = 0; i < 50; ++i) yield();
  return ++*runs;
}

TEST_F(Parallel, ASharedThunkRunsOnce) {
  for (int round = 0; round < 50; ++round) {
    std::atomic<int> runs = 0;
    const Lazy<long> shared = LAZY(slow_count, &runs);
    par(shared);
    const auto [a, b, c] =
        PAR_CONJ(LAZY(add, shared, 1L), LAZY(add, shared, 2L), LAZY(add, shared, 3L));
    ASSERT_EQ(*a + *b + *c, 9);
    ASSERT_EQ(runs, 1);
  }
}

long produce(const Promise<long>& promise, long value) {
  if (value < 0) throw std::runtime_error("no value");
  promise.fulfil(NEW(value));
  return 0;
}

TEST_F(Parallel, FuturesPassValuesEitherWay) {
  auto [to_right, from_left] = FUTURE(long);
  auto [to_left, from_right] = FUTURE(long);
  const auto [a, b, c, d] = PAR_CONJ(LAZY(add, from_right, 1L), LAZY(produce, to_right, 10L),
                                     LAZY(add, from_left, 2L), LAZY(produce, to_left, 20L));
  EXPECT_EQ(*a, 21);
  EXPECT_EQ(*c, 12);
  EXPECT_THROW(to_left.fulfil(NEW(1L)), std::logic_error);
}

TEST_F(Parallel, AnExceptionReachesTheJoinerAndFreesTheWaiters) {
  auto [promise, future] = FUTURE(long);
  Lazy<long> producer = LAZY(produce, std::move(promise), -1L);
  try {
    PAR_CONJ(LAZY(parallel_fib, 8L), std::move(producer), LAZY(add, future, 1L));
    ADD_FAILURE();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "no value");
  }
  EXPECT_THROW(force(future), BlockedIndefinitely);
}

long force_other(const MutVar<Lazy<long>>& other, std::atomic<int>* arrived) {
  meet(arrived);
  return *other->get();
}

TEST_F(Parallel, ThunksThatNeedEachOtherThrowLoop) {
  std::atomic<int> arrived = 0;
  const auto left = MUT_VAR(Lazy<long>());
  const auto right = MUT_VAR(Lazy<long>());
  left->set(LAZY(force_other, right, &arrived));
  right->set(LAZY(force_other, left, &arrived));
  EXPECT_THROW(PAR_CONJ(left->get(), right->get()), NonTermination);
}

// Thunks that each need the next, in contexts of their own. The one that is given <<loop>> is 1.
struct Circle {
  explicit Circle(int size) : size(size), members(MUT_ARRAY(size, Lazy<long>())) {
    for (int i = 0; i < size; ++i) members->set(i, spawn(LAZY(member, this, members, i)));
  }

  static long member(Circle* ring, const MutArray<Lazy<long>>& members, int index) {
    for (++ring->started; ring->started < ring->size || !ring->may_close;) yield();
    long value = 0;
    try {
      value = *members->get((index + 1) % ring->size);
    } catch (const NonTermination&) {
      ++ring->loops;
    }
    ++ring->finished;
    return value + 1;
  }

  void start() {
    while (started < size) yield();
    may_close = true;
  }

  const int size;
  std::atomic<int> started = 0;
  std::atomic<bool> may_close = false;
  std::atomic<int> loops = 0;
  std::atomic<int> finished = 0;
  const MutArray<Lazy<long>> members;
};

TEST_F(Parallel, LoopIsThrownInsideTheRingAndNotAtThoseWhoWaitForIt) {
  for (const int size : {2, 3, 40}) {
    Circle ring(size);
    ring.start();
    long total = 0;
    for (int i = 0; i < size; ++i) total += *ring.members->get(i);
    EXPECT_EQ(total, size * (size + 1) / 2);
    EXPECT_EQ(ring.loops, 1);
  }
}

TEST_F(Parallel, RingsAreBrokenWhileOtherContextsStayBusy) {
  Circle first(2);
  Circle second(3);
  first.start();
  second.start();
  while (first.finished < 2 || second.finished < 3) yield();
  EXPECT_EQ(first.loops, 1);
  EXPECT_EQ(second.loops, 1);
}

TEST_F(Parallel, AFutureIsNotFailedWhileARingHoldsItsPromise) {
  Circle ring(2);
  ring.start();
  auto [promise, future] = FUTURE(long);
  const auto pass_on = [](const Promise<long>& to, const Lazy<long>& from) {
    return produce(to, *from);
  };
  const Lazy<long> passing =
      spawn(LAZY(decltype(pass_on){}, std::move(promise), ring.members->get(0)));
  EXPECT_THAT(*future, testing::AnyOf(1, 2));
  EXPECT_EQ(*ring.members->get(1) + *future + *passing, 3);
}

TEST_F(Parallel, ManyContextsCanWaitAtOnce) {
  const long count = kDeep / 20;
  auto [promise, future] = FUTURE(long);
  std::atomic<long> waiting = 0;
  const auto wait = [](Lazy<long> value, std::atomic<long>* counter) {
    ++*counter;
    return value.take();
  };
  std::vector<Lazy<long>> results;
  for (long i = 0; i < count; ++i)
    results.push_back(spawn(LAZY(decltype(wait){}, future, &waiting)));
  while (waiting < count) yield();
  promise.fulfil(NEW(2L));
  long total = 0;
  for (const Lazy<long>& result : results) total += *result;
  EXPECT_EQ(total, 2 * count);
}

long suspend_in_handler(long number) {
  try {
    throw number;  // NOLINT
  } catch (long) {
    yield();
    try {
      throw;
    } catch (long again) {
      return again;
    }
  }
}

TEST_F(Parallel, AContextKeepsItsOwnException) {
  const auto [a, b, c] = PAR_CONJ(LAZY(suspend_in_handler, 1L), LAZY(suspend_in_handler, 2L),
                                  LAZY(suspend_in_handler, 3L));
  EXPECT_EQ(std::tuple(*a, *b, *c), std::tuple(1, 2, 3));
}

TEST_F(Parallel, HostThreadsAttachAndShare) {
  const List<long> numbers = share(list::range(1L, 2000));
  std::atomic<long> total = 0;
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([numbers, &total] {
      attached([&] {
        total += list::fold(std::plus(), 0L, numbers) + parallel_fib(8);
        take_census();
      });
    });
  }
  const Blocking blocking;
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(total, 4 * (2001000 + 21));
}

TEST_F(Parallel, ABlockedThreadHoldsUpNoCensus) {
  std::atomic<int> stage = 0;
  std::thread thread([&] {
    attached([&] {
      const Ref<long> kept = NEW(1L);
      const Blocking blocking;
      stage = 1;
      stage.notify_one();
      stage.wait(1);
    });
  });
  stage.wait(0);
  EXPECT_EQ(live(), 16);
  stage = 2;
  stage.notify_one();
  const Blocking blocking;
  thread.join();
}

}  // namespace
}  // namespace dragnet::test
