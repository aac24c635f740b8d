/* A heap whose bytes are known exactly, in sizes on every side of the gap between samples. It is
 * left as it is at exit, so the last census sees it whole. */
#include <stdlib.h>

#define SITE(name, count, size)                            \
  __attribute__((noinline)) void name(void) {              \
    for (int i = 0; i < (count); ++i) sink = malloc(size); \
  }

static void* volatile sink;

SITE(make_tiny, 100000, 24)
SITE(make_small, 10000, 700)
SITE(make_medium, 500, 20000)
SITE(make_large, 100, 150000)
SITE(make_huge, 1, 20000000)

__attribute__((noinline)) void make_regrown(void) {
  for (int i = 0; i < 200; ++i) {
    void* block = NULL;
    for (int size = 1000; size <= 50000; size += 1000) sink = block = realloc(sink = block, size);
  }
}

__attribute__((noinline)) void make_garbage(void) {
  for (int i = 0; i < 20000; ++i) free(sink = malloc(1000));
}

int main(void) {
  make_tiny();
  make_garbage();
  make_small();
  make_medium();
  make_regrown();
  make_large();
  make_huge();
}
