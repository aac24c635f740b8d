#include "hazard.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

DEFINE_SITE(make_held)

static _Thread_local int is_main_thread;
static sigjmp_buf recovery;
static volatile sig_atomic_t faults;
static volatile sig_atomic_t strays;

static void on_fault(int signal) {
  ++faults;
  siglongjmp(recovery, signal);
}
static void on_timer(int signal) { strays += signal != SIGALRM || !is_main_thread; }

int main(void) {
  is_main_thread = 1;
  signal(SIGSEGV, on_fault);
  signal(SIGALRM, on_timer);
  const struct itimerval often = {{0, 200}, {0, 200}};
  setitimer(ITIMER_REAL, &often, NULL);
  char** held = make_held();
  volatile char* guarded = memset(valloc(1 << 22), 1, 1 << 22);
  CHECK(mprotect((void*)guarded, 1 << 22, PROT_NONE) == 0);
  if (sigsetjmp(recovery, 1) == 0) guarded[100000] = 2;
  signal(SIGALRM, SIG_IGN);

  /* A signal that this thread blocks must wait for it, and not go to another. */
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGTERM);
  sigprocmask(SIG_BLOCK, &awaited, NULL);
  kill(getpid(), SIGTERM);
  linger();
  const int got = sigwaitinfo(&awaited, NULL);

  CHECK(mprotect((void*)guarded, 1 << 22, PROT_READ | PROT_WRITE) == 0);
  printf("%d faults, %d strays, signal %d, byte %d\n", faults, strays, got, guarded[100000]);
  free((void*)guarded);
  free_blocks(held);
}
