#include "hazard.h"

DEFINE_SITE(make_before_exec)
DEFINE_SITE(make_held)

int main(int argc, char** argv) {
  if (argc == 1) {
    check_blocks(make_before_exec());
    execl("/no/such/program", "none", NULL);
    linger();
    execl(argv[0], argv[0], "again", NULL);
  }
  char** held = make_held();
  linger();
  free_blocks(held);
  printf("%s, next descriptor %d\n", argv[1], dup(0));
}
