#include "hazard.h"

#include <spawn.h>

DEFINE_SITE(make_held)
DEFINE_SITE(make_in_child)

int main(int argc, char** argv) {
  if (argc > 1) {
    char** own = make_in_child();
    linger();
    free_blocks(own);
    return 6;
  }
  char** held = make_held();
  pid_t child = 0;
  char* arguments[] = {argv[0], "child", NULL};
  CHECK(posix_spawn(&child, "/no/such/program", NULL, NULL, arguments, environ) == ENOENT);
  CHECK(posix_spawn(&child, argv[0], NULL, NULL, arguments, environ) == 0);
  printf("child %d\n", WEXITSTATUS(status_of(child)));
  printf("no other children: %d\n", wait(NULL) == -1 && errno == ECHILD);
  free_blocks(held);
}
