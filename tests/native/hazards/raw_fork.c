#include "hazard.h"

DEFINE_SITE(make_held)

/* _Fork and vfork run no fork handlers. */
int main(void) {
  char** held = make_held();
  pid_t child = _Fork();
  if (child == 0) {
    free_blocks(held);
    free_blocks(make_held());
    exit(4);
  }
  printf("child %d\n", WEXITSTATUS(status_of(child)));
  child = vfork(); /* NOLINT(bugprone-unsafe-functions) */
  if (child == 0) _exit(5);
  printf("child %d\n", WEXITSTATUS(status_of(child)));
  linger();
  free_blocks(held);
}
