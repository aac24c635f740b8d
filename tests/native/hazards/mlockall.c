#include "hazard.h"

#include <sys/mman.h>
#include <sys/resource.h>

DEFINE_SITE(make_held)

int main(void) {
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_MEMLOCK, &limit) == 0);
  if (geteuid() != 0 && limit.rlim_cur < 256 << 20) return kSkipped;
  if (mlockall(MCL_CURRENT | MCL_FUTURE) != 0) return kSkipped;
  char** held = make_held();
  linger();
  free_blocks(held);
  struct rusage usage;
  CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
  printf("under 100 MB resident: %d\n", usage.ru_maxrss < 100000);
}
