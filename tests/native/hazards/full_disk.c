#include "hazard.h"

#include <fcntl.h>

DEFINE_SITE(make_held)

/* The working folder is a small file system, which this fills. */
int main(void) {
  char** held = make_held();
  linger();
  const int file = open("filler", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  static const char kZeros[4096];
  for (int i = 0; i < 1000 && write(file, kZeros, sizeof kZeros) > 0; ++i) continue;
  puts(strerrorname_np(errno));
  for (int i = 0; i < 3; ++i) {
    free_blocks(make_held());
    linger();
  }
  free_blocks(held);
}
