#include <dragnet/dragnet.hpp>

extern "C" void delay_answer(dragnet::Lazy<long>* answer) {
  SCC();
  *answer = LAZY([](long half) { return 2 * half; }, 21L);
}
