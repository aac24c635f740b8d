// The twin of haskell/stacks.hs: seven functions that make thousands of cost-centre stacks.
#include "twin.hpp"

using namespace dragnet;

namespace {

struct Node {
  long colour;
  Ref<Node> left;
  Lazy<Node> right;
};
using Tree = Ref<Node>;

Tree pick(long seed, long depth);

Tree grow(long colour, long seed, long depth) {
  if (depth == 0) return nil;
  return NEW(Node{colour, pick(seed * 48271 % 2147483647, depth - 1),
                  LAZY(pick, seed * 16807 % 2147483629, depth - 1)});
}

// clang-format off
Tree red(long seed, long depth) { SCC(); return grow(1, seed, depth); }
Tree orange(long seed, long depth) { SCC(); return grow(2, seed, depth); }
Tree yellow(long seed, long depth) { SCC(); return grow(3, seed, depth); }
Tree green(long seed, long depth) { SCC(); return grow(4, seed, depth); }
Tree blue(long seed, long depth) { SCC(); return grow(5, seed, depth); }
Tree indigo(long seed, long depth) { SCC(); return grow(6, seed, depth); }
Tree violet(long seed, long depth) { SCC(); return grow(7, seed, depth); }

Tree pick(long seed, long depth) {
  switch (seed % 7) {
    case 0: return red(seed, depth);
    case 1: return orange(seed, depth);
    case 2: return yellow(seed, depth);
    case 3: return green(seed, depth);
    case 4: return blue(seed, depth);
    case 5: return indigo(seed, depth);
    default: return violet(seed, depth);
  }
}
// clang-format on

long weigh(Tree tree) {
  SCC();
  if (!tree) return 0;
  auto [colour, l, r] = tree.take();
  const long left = weigh(std::move(l));
  return colour + left + weigh(std::move(r));
}

long forest(long n, long total) {
  SCC();
  for (; n != 0; --n, SCC_AGAIN()) total += weigh(pick(n, 16));
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    Tree kept = pick(n + 1, 17);
    print(weigh(kept));
    print(forest(n, 0));
    print(weigh(NEW(Node{n, std::move(kept), nil})));
  });
}
