#include "hazard.h"

#include <fcntl.h>
#include <sched.h>

DEFINE_SITE(make_held)

/* Both calls refuse a process that has a second thread. */
int main(void) {
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) {
    CHECK(errno != EINVAL);
    return kSkipped;
  }
  const int own_mounts = open("/proc/self/ns/mnt", O_RDONLY);
  printf("setns %d\n", setns(own_mounts, CLONE_NEWNS));
  char** held = make_held();
  linger();
  free_blocks(held);
}
