#include "hazard.h"

#include <fcntl.h>
#include <time.h>

DEFINE_SITE(make_held)
DEFINE_SITE(make_for_kernel)

/* After they are built, only the kernel touches the second set of blocks. */
int main(void) {
  char** held = make_held();
  char** blocks = make_for_kernel();
  const int zeros = open("/dev/zero", O_RDONLY);
  struct timespec start;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &start);
  do {
    for (int i = 0; i < kBlocks; ++i) CHECK(read(zeros, blocks[i], kBlockSize) == kBlockSize);
    clock_gettime(CLOCK_MONOTONIC, &now);
  } while ((now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000 < 600);
  printf("%d\n", blocks[7][7]);
  free_blocks(held);
}
