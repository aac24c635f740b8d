// A heap that churns without growing, to show what the profiler itself accumulates.
//
//   probe-steady censuses N     asks for N censuses
//   probe-steady seconds N      runs that long, and leaves the censuses to -i
#include <chrono>
#include <cstdio>
#include <dragnet/dragnet.hpp>
#include <random>

using namespace dragnet;

namespace {

// Lists are replaced and read at random, so uses revise censuses of every age.
class SteadyHeap {
 public:
  void step() {
    SCC();
    for (int i = 0; i < 8; ++i) any_list() = list::reverse(list::range(1L, 20));
    for (int i = 0; i < 8; ++i) any_list() = list::range(1L, 20);
    for (int i = 0; i < 16; ++i) cells_read_ += list::length(any_list());
  }
  [[nodiscard]] long cells_read() const { return cells_read_; }

 private:
  List<long>& any_list() { return lists_[random_() % lists_.size()]; }

  std::vector<List<long>> lists_ = std::vector<List<long>>(4096);
  std::minstd_rand random_;
  long cells_read_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [](const Arguments& arguments) {
    if (arguments.size() != 2 || (arguments[0] != "censuses" && arguments[0] != "seconds")) {
      std::fputs("usage: probe-steady censuses|seconds NUMBER [+RTS FLAGS]\n", stderr);
      return 1;
    }
    const long amount = std::stol(arguments[1]);
    SteadyHeap heap;
    if (arguments[0] == "censuses") {
      for (long i = 0; i < amount; ++i) {
        heap.step();
        take_census();
      }
    } else {
      const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(amount);
      while (std::chrono::steady_clock::now() < end) heap.step();
    }
    std::printf("%ld\n", heap.cells_read());
    return 0;
  });
}
