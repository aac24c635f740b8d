// DRAG: memory that is held after its last use. A closure keeps all the readings alive to compute
// one number from them. The fix is to capture the number.
//
//   example-drag [fixed] +RTS -hi -l
#include "phases.hpp"

using namespace dragnet;

namespace {

List<long> load_readings() {
  SCC();
  List<long> readings;
  for (long i = 0; i < 1'500'000; ++i) readings = NEW(Cons<long>{i % 97, std::move(readings)});
  return readings;
}

Lazy<long> make_footer(List<long> readings) {
  SCC();
  return LAZY([](const List<long>& all) { return all->head; }, std::move(readings));
}

}  // namespace

int main(int argc, char** argv) {
  return run_example(argc, argv, [](bool fixed) {
    List<long> readings = load_readings();
    const long sum = list::fold(std::plus(), 0L, readings);
    Lazy<long> footer = make_footer(std::move(readings));
    if (fixed) footer = force(std::move(footer));
    const long total = sum + other_work();
    return total + *footer;
  });
}
