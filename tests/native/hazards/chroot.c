#include "hazard.h"

#include <sched.h>
#include <sys/stat.h>

DEFINE_SITE(make_held)

int main(void) {
  mkdir("jail", 0755);
  const int is_root = geteuid() == 0;
  if (!is_root && unshare(CLONE_NEWUSER) != 0) return kSkipped;
  if (chroot("jail") != 0 || chdir("/") != 0) return kSkipped;
  if (is_root) CHECK(setgid(65534) == 0 && setuid(65534) == 0);
  char** held = make_held();
  linger();
  free_blocks(held);
  printf("/proc is gone: %d\n", access("/proc", F_OK) != 0);
}
