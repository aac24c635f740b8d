// The twin of haskell/trees.hs: short-lived strict trees beside one long-lived tree.
#include "trees.hpp"

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long depth) {
    SCC();
    Tree kept = [&] {
      SCC("kept");
      return build(1, depth);
    }();
    print(count(kept));
    for (long d = 4; d <= depth; d += 4) {
      SCC("churn");
      print(churn(d, 1L << (depth - d + 4), 0));
    }
    print(count(std::move(kept)) + depth);
  });
}
