#include "hazard.h"

#include <fcntl.h>
#include <sys/stat.h>

DEFINE_SITE(make_held)

int main(void) {
  int open_above_2 = 0;
  for (int number = 3; number < 1024; ++number) open_above_2 += fcntl(number, F_GETFD) != -1;
  CHECK(close_range(3, ~0U, 0) == 0);
  const int file = open("own-file", O_RDWR | O_CREAT | O_TRUNC, 0600);
  for (int number = file + 1; number < 1000; ++number) CHECK(dup2(file, number) == number);
  char** held = make_held();
  linger();
  free_blocks(held);
  struct stat status;
  CHECK(fstat(file, &status) == 0);
  printf("%d were open; descriptor %d has %ld bytes\n", open_above_2, file, status.st_size);
}
