#include <fstream>

#include "heap.hpp"

namespace dragnet::test {
namespace {

using testing::ElementsAre;
using Thunks = Heap;
using Data = Heap;

long counted(int* runs) { return ++*runs; }
long failing(int* runs) { throw std::runtime_error("run " + std::to_string(++*runs)); }

TEST_F(Thunks, RunOnceAndOnlyWhenNeeded) {
  int runs = 0;
  const Lazy<long> value = LAZY(counted, &runs);
  Lazy<long> copy = value;
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(copy.take() + *value + *value, 3);
  EXPECT_EQ(runs, 1);
}

TEST_F(Thunks, ThrowTheSameExceptionAtEveryForce) {
  int runs = 0;
  const Lazy<long> value = chain_of(3, LAZY(failing, &runs));
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT([&] { force(value); }, testing::ThrowsMessage<std::runtime_error>("run 1"));
  }
}

TEST_F(Thunks, ThatNeedThemselvesThrowLoop) {
  const Lazy<long> value = FIX(add, 1L);
  EXPECT_THAT([&] { force(value); }, testing::ThrowsMessage<NonTermination>("<<loop>>"));
}

TEST_F(Thunks, LetGoOfTheirCapturesAsTheyRun) {
  const auto live_at_the_end = [](List<long> xs) {
    list::length(std::move(xs));
    return take_census().live;
  };
  const std::int64_t before = take_census().live;
  const Lazy<long> result = LAZY(decltype(live_at_the_end){}, list::range(1L, 10'000));
  EXPECT_EQ(*result - before, 16);  // its own blackhole
}

TEST_F(Thunks, LeaveAnIndirectionOnlyWhileItIsReferenced) {
  const Lazy<long> value = LAZY([](long a, long b) { return a + b; }, 1L, 2L);
  const Lazy<long> copy = value;  // NOLINT(performance-unnecessary-copy-initialization)
  EXPECT_EQ(*value, 3);
  EXPECT_EQ(where_from(copy)->table_name, "IND");
  EXPECT_EQ(live(), 24 + 16);
  EXPECT_EQ(*copy, 3);
  EXPECT_EQ(live(), 16);
}

TEST_F(Thunks, NestFarDeeperThanAThreadsStack) {
  EXPECT_EQ(chain_of(kDeep, NEW(0L)).take(), kDeep);
  const Lazy<long> shared = share(chain_of(kDeep, NEW(0L)));
  EXPECT_EQ(*shared, kDeep);
}

TEST_F(Thunks, PassAnExceptionUpThroughEveryStackChunk) {
  int runs = 0;
  EXPECT_THROW(chain_of(3000, LAZY(failing, &runs)).take(), std::runtime_error);
}

TEST_F(Thunks, AreFreedWithoutRecursion) {
  const Lazy<long> chain = chain_of(kDeep, NEW(0L));
  EXPECT_EQ(live(), 24 * kDeep + 16);
}

List<long> fibonacci_from(const List<long>& self) {
  return NEW(
      Cons<long>{0, NEW(Cons<long>{1, list::zip_with(std::plus(), self, list::drop(1, self))})});
}

TEST_F(Thunks, TieKnots) {
  EXPECT_THAT(list::to_vector(list::take(7, FIX(fibonacci_from))),
              ElementsAre(0, 1, 1, 2, 3, 5, 8));
  const List<long> ones = FIX([](List<long> self) { return NEW(Cons<long>{1, std::move(self)}); });
  EXPECT_EQ(ones->tail->tail.get(), ones.get());
}

int caf_runs = 0;
Lazy<long> answer() { return CAF(counted(&caf_runs) + 41); }

TEST(Caf, IsEvaluatedOnceForTheWholeProgram) {
  EXPECT_EQ(*answer() + *answer(), 84);
  EXPECT_EQ(caf_runs, 1);
}

TEST_F(Data, SitesNameThemselves) {
  const int line = __LINE__ + 1;
  const Provenance cell = *where_from(NEW(Cons<long>{1, nil}));
  EXPECT_EQ(cell, (Provenance{"Cons", 5, "Cons<long>", "TestBody", "lazy_test",
                              "tests/runtime/language/lazy_test.cpp:" + std::to_string(line)}));
  const Provenance thunk = *where_from(chain_of(1, nil));
  EXPECT_EQ(thunk.label, "chain_of");
  EXPECT_EQ(thunk.type, "long");
  EXPECT_EQ(closure_type_name(thunk.closure_type), "THUNK_1_1");
}

struct Mixed {
  char tag;
  Lazy<long> first;
  short small;
  int medium;
  std::pair<Text, double> inner;
  std::array<Ref<long>, 2> two;
};
static_assert(detail::pointer_bitmap<Mixed>() == 0b1101010);

struct Number;
struct Sum;
struct Expr : OneOf<Number, Sum> {};
struct Number {
  long value;
};
struct Sum {
  Lazy<Expr> left;
  Ref<Expr> right;
};

long evaluate(const Lazy<Expr>& expression) {
  return match(
      expression, [](const Number& number) { return number.value; },
      [](const Sum& sum) { return evaluate(sum.left) + evaluate(sum.right); });
}

TEST_F(Data, MatchFindsTheConstructor) {
  const Ref<Expr> two = NEW(Number{2});
  const Ref<Expr> sum = NEW(Sum{LAZY([]() -> Ref<Expr> { return NEW(Number{3}); }), two});
  EXPECT_EQ(evaluate(sum), 5);
  EXPECT_EQ(as<Number>(two)->value, 2);
  EXPECT_EQ(as<Number>(sum), nullptr);
  EXPECT_EQ(narrow<Number>(two).take().value, 2);
  EXPECT_FALSE(narrow<Number>(sum));
}

long weighted(long a, const Ref<long>& b, long c) { return 100 * a + 10 * *b + c; }

TEST_F(Data, FunctionsTakeTheirArgumentsInStages) {
  const Fun<long(const Ref<long>&, long)> one = FUN(weighted, 1L);
  const Fun<long(long)> two = PARTIAL(one, NEW(2L));
  EXPECT_EQ(two(3), 123);
  EXPECT_EQ(*LAZY(call, two, 4L), 124);
  EXPECT_EQ(where_from(two)->table_name, "PAP");
}

TEST_F(Data, ArraysCheckTheirIndicesAndLengths) {
  const Array<long> squares = ARRAY(100, [](std::size_t i) { return static_cast<long>(i * i); });
  EXPECT_EQ(squares[99], 9801);
  EXPECT_THROW(squares[100], std::out_of_range);
  EXPECT_THROW(MUT_ARRAY(std::size_t{1} << 31, squares), std::length_error);
  EXPECT_THROW(MUT_ARRAY(SIZE_MAX, 'x'), std::length_error);
  EXPECT_EQ(TEXT("")->view(), "");
  EXPECT_THROW(ARRAY(9, [&](std::size_t i) { return NEW(squares[i * 20]); }), std::out_of_range);
}

struct Ring {
  MutVar<Ref<Ring>> next;
  Text payload;
};

TEST_F(Data, DeadCyclesGoWithoutBeingAsked) {
  const std::string megabyte(1 << 20, 'x');
  const Ref<long> survivor = NEW(7L);
  const auto resident = [] {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize();
  };
  [[maybe_unused]] const long before = resident();
  for (int i = 0; i < 300; ++i) {
    const Ref<Ring> ring = NEW(Ring{MUT_VAR(Ref<Ring>()), TEXT(megabyte)});
    ring->next->set(ring);
  }
  EXPECT_EQ(*survivor, 7);
#if !defined(DRAGNET_ASAN) && !defined(DRAGNET_TSAN)
  EXPECT_LT(resident() - before, 100 << 20);
#endif
}

}  // namespace
}  // namespace dragnet::test
