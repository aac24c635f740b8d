#include "hazard.h"

#include <pthread.h>

DEFINE_SITE(make_held)

static pthread_key_t key;

static void free_late(void* blocks) { free_blocks(blocks); }

/* Frees what another thread made, churns, and leaves more for its own destructor. */
static void* work(void* blocks) {
  free_blocks(blocks);
  for (int i = 0; i < 20000; ++i) free(memset(malloc(1 + i * 37 % 70000), 1, 1));
  pthread_setspecific(key, make_held());
  return NULL;
}

int main(void) {
  char** held = make_held();
  pthread_key_create(&key, free_late);
  pthread_t threads[8];
  for (int i = 0; i < 8; ++i) CHECK(pthread_create(&threads[i], NULL, work, make_held()) == 0);
  for (int i = 0; i < 8; ++i) pthread_join(threads[i], NULL);
  linger();
  free_blocks(held);
  puts("joined");
}
