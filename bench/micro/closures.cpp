// The fast paths. Each time includes the death of what was made.
#include <benchmark/benchmark.h>

#include <dragnet/dragnet.hpp>

using namespace dragnet;

namespace {

struct Pair {
  long first;
  long second;
};

long add(long a, long b) { return a + b; }

// Keeps the compiler from folding the closure's birth into its death.
template <class Handle>
DRAGNET_INLINE Handle opaque(Handle handle) {
  benchmark::DoNotOptimize(handle);
  return handle;
}

void allocate_and_take(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(opaque(NEW(Pair{1, 2})).take().first);
}
BENCHMARK(allocate_and_take);

void allocate_read_and_drop(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(opaque(NEW(Pair{1, 2}))->first);
}
BENCHMARK(allocate_read_and_drop);

void delay_and_force_unique(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(opaque(LAZY(add, 1L, 2L)).take());
}
BENCHMARK(delay_and_force_unique);

void delay_and_force_updating(benchmark::State& state) {
  for (auto _ : state) {
    const Lazy<long> kept = LAZY(add, 1L, 2L);
    benchmark::DoNotOptimize(*opaque(kept));
  }
}
BENCHMARK(delay_and_force_updating);

void call_function(benchmark::State& state) {
  const Fun<long(long)> next = opaque(FUN(add, 1L));
  for (auto _ : state) benchmark::DoNotOptimize(next(2));
}
BENCHMARK(call_function);

void call_function_from_another_stack(benchmark::State& state) {
  const Fun<long(long)> next = opaque(FUN(add, 1L));
  SCC();
  for (auto _ : state) benchmark::DoNotOptimize(next(2));
}
BENCHMARK(call_function_from_another_stack);

#if DRAGNET_PROFILING

DRAGNET_INLINE void centre() {
  SCC();
  benchmark::ClobberMemory();
}

void push(benchmark::State& state) {
  for (auto _ : state) centre();
}
BENCHMARK(push);

// The pushes alternate, so each misses the cost centre's cache.
void push_from_two_stacks(benchmark::State& state) {
  while (state.KeepRunningBatch(2)) {
    centre();
    SCC();
    centre();
  }
}
BENCHMARK(push_from_two_stacks);

#endif

}  // namespace
