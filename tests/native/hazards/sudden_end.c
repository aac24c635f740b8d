#include "hazard.h"

#include <signal.h>

DEFINE_SITE(make_held)

static void exit_at_once(int signal) { _exit(signal); }

int main(int argc, char** argv) {
  CHECK(argc == 2);
  check_blocks(make_held());
  linger();
  puts("flushed");
  fflush(stdout);
  printf("never flushed");
  if (strcmp(argv[1], "_exit") == 0) _exit(7);
  if (strcmp(argv[1], "quick_exit") == 0) quick_exit(8);
  if (strcmp(argv[1], "abort") == 0) abort();
  if (strcmp(argv[1], "kill") == 0) raise(SIGKILL);
  /* Most likely from inside the allocator or the profiler. */
  signal(SIGALRM, exit_at_once);
  ualarm(5000, 0);
  for (;;) free(memset(malloc(100000), 1, 1));
}
