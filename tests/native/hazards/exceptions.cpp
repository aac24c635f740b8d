#include <new>
#include <stdexcept>
#include <string>

#include "hazard.h"

DEFINE_SITE(make_held)

namespace {

volatile std::size_t too_much = std::size_t{1} << 60;
int handler_calls = 0;

void give_up_at_third_call() {
  if (++handler_calls == 3) std::set_new_handler(nullptr);
}

}  // namespace

int main() {
  char** held = make_held();
  std::size_t caught = 0;
  for (int i = 0; i < 5000; ++i) {
    try {
      throw std::runtime_error(std::string(i, 'x'));
    } catch (const std::exception& error) {
      caught += strlen(error.what());
    }
  }
  std::set_new_handler(give_up_at_third_call);
  try {
    printf("%p\n", operator new[](too_much));
  } catch (const std::bad_alloc&) {
    printf("%zu, bad_alloc after %d handler calls\n", caught, handler_calls);
  }
  try {
    printf("%p\n", operator new (too_much, std::align_val_t{64}));
  } catch (const std::bad_alloc&) {
    puts("bad_alloc");
  }
  printf("%p\n", operator new(too_much, std::nothrow));
  printf("%p\n", operator new[](too_much, std::align_val_t{64}, std::nothrow));
  linger();
  free_blocks(held);
}
