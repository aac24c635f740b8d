#include "hazard.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

DEFINE_SITE(make_held)

/* As setpriv and many daemons do. Only this thread gets its capabilities back. */
int main(void) {
  if (geteuid() != 0) return kSkipped;
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct capabilities[2];
  CHECK(syscall(SYS_capget, &header, capabilities) == 0);
  CHECK(prctl(PR_SET_KEEPCAPS, 1) == 0);
  if (setresuid(65534, 65534, 65534) != 0) return kSkipped;
  CHECK(syscall(SYS_capset, &header, capabilities) == 0);
  CHECK(setresgid(65534, 65534, 65534) == 0);
  char** held = make_held();
  linger();
  free_blocks(held);
  printf("%u %u\n", getuid(), getgid());
}
