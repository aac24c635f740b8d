// VOID: memory that is never used. Every order carries a description for an error message that is
// never printed. The fix is to make the description when it is needed.
//
//   example-void [fixed] +RTS -hi -l
#include <string>

#include "phases.hpp"

using namespace dragnet;

namespace {

struct Order {
  long amount;
  Text description;
};

Text describe(long number) {
  SCC();
  return TEXT("order " + std::to_string(number) + " from the nightly import of the northern shops");
}

}  // namespace

int main(int argc, char** argv) {
  return run_example(argc, argv, [](bool fixed) {
    const Array<Order> orders = ARRAY(400'000, [&](std::size_t i) {
      const auto number = static_cast<long>(i);
      return Order{number % 500, fixed ? Text() : describe(number)};
    });
    long total = 0;
    for (long round = 0; round < 400; ++round) {
      for (const Order& order : *orders) total += order.amount ^ round;
    }
    return total;
  });
}
