// Runs the benchmarks inside the runtime, under a heap profile whose eventlog is thrown away.
#include <benchmark/benchmark.h>

#include "dragnet/run.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  return dragnet::run(
      [] {
        benchmark::RunSpecifiedBenchmarks();
        return 0;
      },
      "-hi -l-I -ol/dev/null --no-automatic-heap-samples");
}
