// The twin of haskell/mean.hs: two passes keep the whole list alive.
#include "twin.hpp"

using namespace dragnet;

namespace {

DRAGNET_INLINE ListCell<long> upto(long a, long b) {
  SCC();
  if (a > b) return nil;
  return NEW(Cons<long>{a, LAZY(upto, a + 1, b)});
}

long total(long acc, const List<long>& xs) {
  SCC();
  for (const auto* cell = xs.get(); cell != nullptr; cell = cell->tail.get(), SCC_AGAIN()) {
    acc += cell->head;
  }
  return acc;
}

long size(long acc, ListCell<long> xs) {
  SCC();
  for (; xs; ++acc, SCC_AGAIN()) xs = xs.take().tail;
  return acc;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    List<long> xs = LAZY(upto, 1L, n);
    const long sum = total(0, xs);
    const long count = size(0, std::move(xs));
    if (count == 0) throw std::domain_error("divide by zero");
    print(sum / count);
  });
}
