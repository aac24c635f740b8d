#include <sys/mman.h>
#include <ucontext.h>

#include "hazard.h"

DEFINE_SITE(make_held)

static void allocate_and_free(void) { free_blocks(make_held()); }

static void run_on_small_stack(void) {
  enum { kGuard = 1 << 20, kStack = 12 << 10 };
  char* memory = mmap(NULL, kGuard + kStack, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(memory + kGuard, kStack, PROT_READ | PROT_WRITE) == 0);
  ucontext_t caller;
  ucontext_t coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = memory + kGuard, .ss_size = kStack};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, allocate_and_free, 0);
  CHECK(swapcontext(&caller, &coroutine) == 0);
}

/* In the child, the log is also begun on that stack. */
int main(void) {
  const pid_t child = fork();
  run_on_small_stack();
  if (child != 0) printf("child %d\n", status_of(child));
}
