// The twin of haskell/table.hs: a persistent search tree under pseudo-random inserts.
#include "twin.hpp"

using namespace dragnet;

namespace {

struct Entry {
  Ref<Entry> left;
  long key;
  long value;
  Ref<Entry> right;
};
using Table = Ref<Entry>;

Table insert(long k, long v, Table table) {
  SCC();
  if (!table) return NEW(Entry{nil, k, v, nil});
  auto [l, key, old, r] = table.take();
  if (k < key) return NEW(Entry{insert(k, v, std::move(l)), key, old, std::move(r)});
  if (k > key) return NEW(Entry{std::move(l), key, old, insert(k, v, std::move(r))});
  return NEW(Entry{std::move(l), key, old + v, std::move(r)});
}

Table fill(long n, long seed, Table table) {
  SCC();
  for (; n != 0; --n, SCC_AGAIN()) {
    seed = seed * 48271 % 2147483647;
    table = insert(seed, n, std::move(table));
  }
  return table;
}

long weigh(Table table) {
  SCC();
  if (!table) return 0;
  auto [l, key, v, r] = table.take();
  return weigh(std::move(l)) + v + weigh(std::move(r));
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(weigh(fill(n, 1, nil)));
  });
}
