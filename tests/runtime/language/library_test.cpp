#include <cmath>
#include <map>
#include <random>

#include "heap.hpp"

namespace dragnet::test {
namespace {

using Lists = Heap;
using Maps = Heap;
using Longs = std::vector<long>;

TEST_F(Lists, BehaveAsHaskellsDo) {
  using namespace list;
  const List<long> powers = iterate([](long x) { return 2 * x; }, 1L);
  const auto is_odd = [](long x) { return x % 2 != 0; };
  EXPECT_EQ(to_vector(take(3, drop(2, powers))), (Longs{4, 8, 16}));
  EXPECT_EQ(to_vector(take_while([](long x) { return x < 5; }, powers)), (Longs{1, 2, 4}));
  EXPECT_EQ(to_vector(filter(is_odd, range(1L, 6))), (Longs{1, 3, 5}));
  EXPECT_EQ(to_vector(list::map(FUN([](long a, long x) { return a * x; }, 3L), range(1L, 2))),
            (Longs{3, 6}));
  EXPECT_EQ(to_vector(append(range(1L, 0), reverse(from_vector(Longs{1, 2})))), (Longs{2, 1}));
  EXPECT_EQ(to_vector(concat_map([](long x) { return range(2L, x); }, range(1L, 3))),
            (Longs{2, 2, 3}));
  EXPECT_EQ(to_vector(zip_with(std::minus(), powers, range(1L, 3))), (Longs{0, 0, 1}));
  EXPECT_EQ(length(range(LONG_MAX - 1, LONG_MAX)), 2);
}

TEST_F(Lists, TakeForcesNoMoreThanItGives) {
  const List<long> unsafe =
      NEW(Cons<long>{1, LAZY([]() -> List<long> { throw std::logic_error(""); })});
  EXPECT_EQ(list::to_vector(list::take(1, unsafe)), Longs{1});
}

TEST_F(Lists, StreamInConstantSpace) {
  std::int64_t most = 0;
  for (const long x : list::each(list::map(std::negate(), list::range(1L, 20'000)))) {
    if (x % 5000 == 0) most = std::max(most, live());
  }
  EXPECT_LT(most, 200);
}

template <class Node>
int height(const Ref<Node>& tree) {
  return tree ? 1 + std::max(height(tree->left), height(tree->right)) : 0;
}

TEST_F(Maps, AgreeWithStdMapAndKeepOldVersions) {
  std::minstd_rand random(1);
  std::vector<std::pair<Map<long, long>, std::map<long, long>>> versions;
  Map<long, long> ours;
  std::map<long, long> theirs;
  for (long step = 0; step < 4000; ++step) {
    const long key = step < 1000 ? step : static_cast<long>(random() % 1500);
    if (step >= 1000 && random() % 2 == 0) {
      ours = map::erase(std::move(ours), key);
      theirs.erase(key);
    } else {
      ours = map::insert(std::move(ours), key, step);
      theirs[key] = step;
    }
    if (step % 500 == 499) versions.emplace_back(ours, theirs);
  }
  for (const auto& [version, expected] : versions) {
    EXPECT_EQ(list::to_vector(map::entries(version)),
              (std::vector<std::pair<long, long>>(expected.begin(), expected.end())));
    EXPECT_EQ(map::size(version), static_cast<long>(expected.size()));
    EXPECT_LE(height(version), 2 * std::log2(expected.size()));
    EXPECT_EQ(map::find(version, 700) != nullptr, expected.contains(700));
  }
}

TEST_F(Maps, OrderTextByItsCharacters) {
  Map<Text, long> counts;
  for (const char* word : {"b", "a", "b"}) {
    counts =
        map::alter(std::move(counts), TEXT(word), [](auto old) { return old.value_or(0) + 1; });
  }
  EXPECT_EQ(*map::find(counts, TEXT("b")), 2);
  EXPECT_EQ(map::entries(counts)->head.first->view(), "a");
}

}  // namespace
}  // namespace dragnet::test
