#include "hazard.h"

#include <malloc.h>
#include <stdint.h>

DEFINE_SITE(make_held)

static volatile size_t too_much = SIZE_MAX / 4;

/* What lies beyond the size asked for, but within the usable size, must move too. */
static char* resize(char* block, size_t size, char mark) {
  const size_t old_size = malloc_usable_size(block);
  memset(block, mark, old_size);
  CHECK(realloc(block, too_much) == NULL && errno == ENOMEM);
  char* moved = realloc(block, size); /* NOLINT(bugprone-suspicious-realloc-usage) */
  const size_t kept = old_size < size ? old_size : size;
  CHECK(moved[0] == mark && memcmp(moved, moved + 1, kept - 1) == 0);
  return moved;
}

int main(void) {
  char** held = make_held();
  char* block = malloc(1);
  char mark = 0;
  size_t size = 1;
  for (; size < 20000000; size += size / 7 + 1) block = resize(block, size, ++mark);
  linger();
  for (; size > 1; size -= size / 7 + 1) block = resize(block, size, ++mark);
  for (unsigned i = 0; i < 3000; ++i)
    block = resize(block, 1 + (i * 2654435761U >> (12 + i % 16)), ++mark);
  /* A step at a time: moving the block at each would take minutes. */
  for (size = 100000; size < 30000000; size += 64) {
    char* grown = realloc(block, size);
    CHECK(grown != NULL);
    block = grown;
    block[size - 1] = 1;
  }
  free(block);
  free_blocks(held);
  puts("kept");
}
