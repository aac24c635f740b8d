// The twin of haskell/arrays.hs: a priority queue and a hash table in mutable arrays.
#include <algorithm>

#include "twin.hpp"

using namespace dragnet;

namespace {

constexpr long kQueueLength = 4095;
constexpr long kBuckets = 65536;

struct Entry {
  long key;
  long count;
  Ref<Entry> rest;
};
using Bucket = Ref<Entry>;

void sink(const MutArray<long>& queue, long at, long time) {
  SCC();
  for (long left = 2 * at + 1; left < kQueueLength; left = 2 * at + 1, SCC_AGAIN()) {
    const long a = queue->get(left);
    const long b = queue->get(left + 1);
    if (time <= std::min(a, b)) break;
    queue->set(at, std::min(a, b));
    at = a <= b ? left : left + 1;
  }
  queue->set(at, time);
}

Bucket bump(long key, Bucket bucket) {
  SCC();
  if (!bucket) return NEW(Entry{key, 1, nil});
  auto [k, n, rest] = bucket.take();
  if (k == key) return NEW(Entry{k, n + 1, std::move(rest)});
  return NEW(Entry{k, n, bump(key, std::move(rest))});
}

void simulate(const MutArray<long>& queue, const MutArray<Bucket>& table, long n, long seed) {
  SCC();
  for (; n != 0; --n, seed = seed * 48271 % 2147483647, SCC_AGAIN()) {
    const long now = queue->get(0);
    sink(queue, 0, now + seed % 100000);
    const long key = (now + seed) % 200003;
    table->set(key % kBuckets, bump(key, table->exchange(key % kBuckets, nil)));
  }
}

long weigh(const Bucket& bucket) {
  SCC();
  return bucket ? bucket->key * bucket->count + weigh(bucket->rest) : 0;
}

long weighAll(const MutArray<Bucket>& table, long at, long total) {
  SCC();
  for (; at != kBuckets; ++at, SCC_AGAIN()) total += weigh(table->get(at));
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    const MutArray<long> queue = MUT_ARRAY(kQueueLength, 0L);
    const MutArray<Bucket> table = MUT_ARRAY(kBuckets, Bucket());
    simulate(queue, table, n, 1);
    print(weighAll(table, 0, 0));
  });
}
