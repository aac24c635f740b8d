// Suspends N contexts on one future, and prints the kernel's account of the process at that point.
#include <fstream>
#include <iostream>

#include "bench/twins/twin.hpp"

using namespace dragnet;

namespace {

long waiting = 0;

long wait_for(const Lazy<long>& gate) {
  ++waiting;
  return *gate;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long count) {
    const auto [promise, gate] = FUTURE(long);
    std::vector<Lazy<long>> contexts;
    for (long i = 0; i < count; ++i) {
      contexts.push_back(spawn(LAZY(wait_for, gate)));
      while (waiting <= i) yield();
    }
    std::cout << std::ifstream("/proc/self/status").rdbuf();

    promise.fulfil(NEW(1L));
    long woken = 0;
    for (const Lazy<long>& context : contexts) woken += *context;
    if (woken != count) throw std::logic_error("a context gave the wrong value");
  });
}
