// The twin of haskell/parfib.hs: Fibonacci by parallel conjunctions, bound by computation.
#include "twin.hpp"

using namespace dragnet;

namespace {

// Below this a spark would cost more than its work.
constexpr long kThreshold = 24;

long fib(long n) {
  SCC();
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

long parfib(long n) {
  SCC();
  if (n <= kThreshold) return fib(n);
  const auto [a, b] = PAR_CONJ(LAZY(parfib, n - 1), LAZY(parfib, n - 2));
  return *a + *b;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(parfib(n));
  });
}
