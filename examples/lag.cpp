// LAG: memory that is built long before its first use. The index is made at the start, though only
// the last phase reads it. The fix is to delay it.
//
//   example-lag [fixed] +RTS -hi -l
#include "phases.hpp"

using namespace dragnet;

namespace {

Array<long> build_index() {
  SCC();
  return ARRAY(4'000'000, [](std::size_t i) { return static_cast<long>(i * i % 1009); });
}

}  // namespace

int main(int argc, char** argv) {
  return run_example(argc, argv, [](bool fixed) {
    const Lazy<ArrayOf<long>> index = fixed ? LAZY(build_index) : Lazy(build_index());
    long total = other_work();
    trace_marker("look up");
    for (const long entry : *index) total += entry;
    return total;
  });
}
