#include <new>

#include "hazard.h"

DEFINE_SITE(make_held)

// Only the basic forms are replaced. All others must come here, or free gets a wrong address.
static int calls = 0;

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++calls;
  char* const header = static_cast<char*>(malloc(size + 16));
  return header + 16;
}
[[gnu::noinline]] void operator delete(void* block) noexcept {
  ++calls;
  free(static_cast<char*>(block) - 16);
}

int main() {
  char** held = make_held();
  for (int i = 0; i < 1000; ++i) {
    operator delete(operator new(5000), 5000);
    operator delete[](operator new[](5000), 5000);
    operator delete(operator new(5000, std::nothrow), std::nothrow);
    operator delete[](operator new[](5000, std::nothrow));
  }
  linger();
  free_blocks(held);
  printf("%d calls\n", calls);
}
