// A census takes time for each cell, and none for each live byte.
#include <benchmark/benchmark.h>

#include <bit>
#include <dragnet/dragnet.hpp>

using namespace dragnet;

namespace {

struct Link {
  std::array<long, 6> data;
  Ref<Link> next;
};
constexpr long kLinkBytes = 8 + sizeof(Link);

// Makes a link under each of 2^Depth cost-centre stacks.
template <int Depth>
Ref<Link> spread(Ref<Link> links) {
  if constexpr (Depth == 0) {
    return NEW(Link{{}, std::move(links)});
  } else {
    static constexpr char kLeft[] = {'l', 'a' + Depth, '\0'};
    static constexpr char kRight[] = {'r', 'a' + Depth, '\0'};
    {
      SCC(kLeft);
      links = spread<Depth - 1>(std::move(links));
    }
    SCC(kRight);
    return spread<Depth - 1>(std::move(links));
  }
}

void time_censuses(benchmark::State& state) {
  state.counters["live"] = static_cast<double>(take_census().live);
  for (auto _ : state) benchmark::DoNotOptimize(take_census());
}

// With a set number of iterations the heap is built only once.
void census_by_live_megabytes(benchmark::State& state) {
  Ref<Link> links;
  for (long bytes = 0; bytes < state.range(0) * 1'000'000; bytes += kLinkBytes) {
    links = NEW(Link{{}, std::move(links)});
  }
  time_censuses(state);
}
BENCHMARK(census_by_live_megabytes)->Arg(20)->Arg(2000)->Iterations(20'000);

// Cells last as long as the process, so the sizes must come in rising order.
template <long Cells>
void census_by_cells(benchmark::State& state) {
  const Ref<Link> links = spread<std::countr_zero(std::size_t{Cells})>(nil);
  time_censuses(state);
}
BENCHMARK(census_by_cells<256>)->Unit(benchmark::kMicrosecond);
BENCHMARK(census_by_cells<4096>)->Unit(benchmark::kMicrosecond);
BENCHMARK(census_by_cells<65536>)->Unit(benchmark::kMicrosecond);

}  // namespace
