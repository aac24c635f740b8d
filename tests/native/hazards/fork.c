#include "hazard.h"

#include <pthread.h>

DEFINE_SITE(make_held)
DEFINE_SITE(make_in_child)

static void* churn(void* unused) {
  for (;;) free(memset(malloc(30000), 1, 1));
  return unused;
}

int main(void) {
  char** held = make_held();
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, churn, NULL) == 0);
  /* Some of these come while the other thread is inside the profiler. */
  for (int i = 0; i < 30; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      free(memset(malloc(100000), 1, 1));
      _exit(0);
    }
    CHECK(status_of(child) == 0);
  }
  const pid_t child = fork();
  if (child == 0) {
    char** own = make_in_child();
    linger();
    free_blocks(held);
    free_blocks(own);
    exit(3);
  }
  printf("child %d\n", WEXITSTATUS(status_of(child)));
  check_blocks(held);
}
