#include <cstdio>
#include <dragnet/dragnet.hpp>

using namespace dragnet;

long add(Lazy<long> total, long more) { return total.take() + more; }

Lazy<long> hoard(long count) {
  Lazy<long> total = NEW(0L);
  for (long i = 1; i <= count; ++i) total = LAZY(add, std::move(total), i);
  return total;
}

int main(int argc, char** argv) {
  return run(argc, argv, [](const Arguments&) {
    std::printf("%ld\n", hoard(100'000).take());
    return 0;
  });
}
