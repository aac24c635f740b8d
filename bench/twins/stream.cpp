// The twin of haskell/stream.hs: a lazy pipeline in constant space.
#include "twin.hpp"

using namespace dragnet;

namespace {

struct Cell {
  long head;
  Lazy<Cell> rest;
};
using Stream = Ref<Cell>;

DRAGNET_INLINE Stream upto(long a, long b) {
  SCC();
  if (a > b) return nil;
  return NEW(Cell{a, LAZY(upto, a + 1, b)});
}

DRAGNET_INLINE Stream keepOdd(Stream xs) {
  SCC();
  for (; xs; SCC_AGAIN()) {
    auto [x, rest] = xs.take();
    if (x % 2 != 0) return NEW(Cell{x, LAZY(keepOdd, std::move(rest))});
    xs = std::move(rest);
  }
  return nil;
}

DRAGNET_INLINE Stream triple(Stream xs) {
  SCC();
  if (!xs) return nil;
  auto [x, rest] = xs.take();
  return NEW(Cell{3 * x, LAZY(triple, std::move(rest))});
}

long total(long acc, Stream xs) {
  SCC();
  for (; xs; SCC_AGAIN()) {
    auto [x, rest] = xs.take();
    acc += x;
    xs = std::move(rest);
  }
  return acc;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(total(0, triple(keepOdd(upto(1, n)))));
  });
}
