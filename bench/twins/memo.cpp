// The twin of haskell/memo.hs: a lazy array and a stream that refer to themselves.
#include <algorithm>

#include "twin.hpp"

using namespace dragnet;

namespace {

constexpr long kSide = 300;

using Entries = ArrayOf<Lazy<long>>;
using Stream = ListCell<long>;

long letter(long seed, long i) {
  SCC();
  return (i * i + seed * i) % 1009 % 4;
}

long entry(const Lazy<Entries>& table, long seed, long at) {
  SCC();
  const long i = at / kSide;
  const long j = at % kSide;
  if (i == 0 || j == 0) return i + j;
  const long diagonal = *table[at - kSide - 1];
  if (letter(seed, i) == letter(seed + 1, j)) return diagonal;
  return 1 + std::min({diagonal, *table[at - 1], *table[at - kSide]});
}

Ref<Entries> tabulate(const Lazy<Entries>& table, long seed) {
  return ARRAY(kSide * kSide, [&](long at) { return LAZY(entry, table, seed, at); });
}

long distance(long seed) {
  SCC();
  const Lazy<Entries> table = FIX(tabulate, seed);
  return *table[kSide * kSide - 1];
}

Stream scale(long k, Stream xs) {
  SCC();
  auto [x, rest] = xs.take();
  return NEW(Cons<long>{k * x, LAZY(scale, k, std::move(rest))});
}

Stream merge(Stream a, Stream b) {
  SCC();
  const long x = a->head;
  const long y = b->head;
  List<long> xs = x <= y ? a.take().tail : List<long>(std::move(a));
  List<long> ys = y <= x ? b.take().tail : List<long>(std::move(b));
  return NEW(Cons<long>{std::min(x, y), LAZY(::merge, std::move(xs), std::move(ys))});
}

Stream multiples(const Stream& self) {
  return ::merge(scale(2, self), ::merge(scale(3, self), scale(5, self)));
}

Stream starting_at(List<long> self, long first) {
  return NEW(Cons<long>{first, LAZY(multiples, std::move(self))});
}

Stream hamming(long first) {
  SCC();
  return FIX(starting_at, first);
}

long nth(long n, Stream xs) {
  SCC();
  for (; n != 0; --n, SCC_AGAIN()) xs = list::rest(std::move(xs));
  return xs->head;
}

long rounds(long n, long total) {
  SCC();
  for (; n != 0; --n, SCC_AGAIN()) total += distance(n) + nth(9999, hamming(1 + n % 3)) % 1000003;
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(rounds(n, 0));
  });
}
