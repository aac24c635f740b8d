// The twin of haskell/chain.hs: a long chain of thunks, then one very deep evaluation.
#include "twin.hpp"

using namespace dragnet;

namespace {

struct Box {
  Lazy<long> value;
};

DRAGNET_INLINE long add(Lazy<long> a, long b) {
  SCC();
  return a.take() + b;
}

Ref<Box> accumulate(long n, Ref<Box> box) {
  SCC();
  for (; n != 0; --n, SCC_AGAIN()) box = NEW(Box{LAZY(add, box.take().value, n)});
  return box;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(accumulate(n, NEW(Box{NEW(0L)})).take().value.take());
  });
}
