#include "hazard.h"

#include <pthread.h>

DEFINE_SITE(make_held)

static void* outlive(void* main_thread) {
  pthread_join(*(pthread_t*)main_thread, NULL);
  char** held = make_held();
  linger();
  check_blocks(held);
  printf("left in the buffer until exit");
  return NULL;
}

int main(void) {
  static pthread_t self;
  self = pthread_self();
  pthread_t other;
  CHECK(pthread_create(&other, NULL, outlive, &self) == 0);
  pthread_exit(NULL);
}
