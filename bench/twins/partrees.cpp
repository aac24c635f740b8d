// The twin of haskell/partrees.hs: short-lived trees on every core, bound by allocation.
#include "trees.hpp"

using namespace dragnet;

namespace {

long spread(long depth, long first, long count) {
  SCC();
  if (count <= 16) return churn(depth, count, first);
  const long half = count / 2;
  const auto [a, b] =
      PAR_CONJ(LAZY(spread, depth, first, half), LAZY(spread, depth, first + half, count - half));
  return *a + *b;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    Tree kept = build(1, 16);
    print(spread(12, 0, n));
    print(count(std::move(kept)));
  });
}
