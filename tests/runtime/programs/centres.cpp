// The twin of centres.hs.
#include <dragnet/dragnet.hpp>
#include <iostream>

using namespace dragnet;

namespace {

long ping(long n);
long pang(long n) {
  SCC();
  return 1 + ping(n);
}
long pong(long n) {
  SCC();
  return 1 + pang(n);
}
long ping(long n) {
  SCC();
  return n == 0 ? 0 : 1 + pong(n - 1);
}

long leaf(long n) {
  SCC();
  return n + 1;
}

Lazy<long> delay(long n) {
  SCC();
  return LAZY(leaf, n);
}

long demand(const Lazy<long>& n) {
  SCC();
  return leaf(*n);
}

Fun<long(long)> close(long n) {
  SCC();
  SCC("inner");
  return FUN([](long captured, long m) { return leaf(m + captured); }, n);
}

long apply(const Fun<long(long)>& function, long n) {
  SCC();
  return 1 + function(n);
}

long outer(long n) {
  SCC();
  const long a = ping(n);
  const Fun<long(long)> function = close(a);
  return demand(delay(a)) + apply(function, a) + apply(function, n) + apply(CAF(close(1L)), a);
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [](const Arguments&) {
    long n = 0;
    std::cin >> n;
    std::cout << outer(n) << '\n';
    return 0;
  });
}
