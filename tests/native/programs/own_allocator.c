#include <stddef.h>
#include <stdio.h>
#include <string.h>

static _Alignas(16) char pool[1 << 24];
static size_t used;

void* malloc(size_t size) {
  void* block = pool + used;
  used += (size + 31) & ~(size_t)15;
  return block;
}
void* calloc(size_t count, size_t size) { return malloc(count * size); }
void* realloc(void* block, size_t size) {
  return block != NULL ? memmove(malloc(size), block, size) : malloc(size);
}
void free(void* block) { (void)block; }

int main(void) { puts(strcpy(malloc(5000000), "ran")); }
