// The twin of haskell/mean.hs: two passes keep the whole list alive.
#include "twin.hpp"

using namespace dragnet;

namespace {

DRAGNET_INLINE ListCell<long> upto(long a, long b) {
  SCC();
  if (a > b) return nil;
  return NEW(Cons<long>{a, LAZY(upto, a + 1, b)});
}

long total(long acc, List<long> xs) {
  SCC();
  for (const long x : list::each(std::move(xs))) {
    acc += x;
    SCC_AGAIN();
  }
  return acc;
}

long size(long acc, List<long> xs) {
  SCC();
  for (ListCell<long> cell = std::move(xs); cell; SCC_AGAIN()) {
    cell = list::rest(std::move(cell));
    ++acc;
  }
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
