#include <jemalloc/jemalloc.h>
#include <stdint.h>

#include "hazard.h"

DEFINE_SITE(make_held)

int main(void) {
  char** held = make_held();
  for (size_t size = 1; size < 3000000; size += size / 50 + 7) {
    const int flags = MALLOCX_ALIGN(64) | MALLOCX_ZERO;
    char* block = mallocx(size, flags);
    CHECK((uintptr_t)block % 64 == 0 && block[size - 1] == 0);
    CHECK(sallocx(block, 0) >= nallocx(size, flags) && xallocx(block, size, 0, flags) >= size);
    block[size - 1] = 1;
    block = rallocx(block, size * 3, flags);
    CHECK((uintptr_t)block % 64 == 0 && block[size - 1] == 1 && block[size * 3 - 1] == 0);
    memset(block, 2, size * 3);
    sdallocx(block, size * 3, flags);
    dallocx(malloc(size), 0);
    free(mallocx(size, 0));
  }
  uint64_t epoch = 1;
  size_t allocated = 0;
  size_t size = sizeof allocated;
  CHECK(mallctl("epoch", NULL, NULL, &epoch, sizeof epoch) == 0);
  CHECK(mallctl("stats.allocated", &allocated, &size, NULL, 0) == 0);
  printf("the statistics see the heap: %d\n", allocated > 15000000);
  linger();
  free_blocks(held);
}
