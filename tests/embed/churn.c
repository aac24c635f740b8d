/* A pool of a fixed size whose objects come and go at random.
 *
 *   embed-churn SECONDS +RTS -hi -l
 *
 * It prints "ready" once it is being profiled, and at the end how many reports it made.
 */
#include <dragnet/dragnet.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kSlots = 1 << 16, kSites = 32, kBatch = 10000 };

static dragnet_tag tags[kSlots];

int main(int argc, char** argv) {
  dragnet_profiler* profiler;
  if (dragnet_start(&profiler, &argc, argv, NULL, DRAGNET_REPORTS_USE) || argc != 2) return 2;

  dragnet_site sites[kSites];
  for (int i = 0; i < kSites; ++i) {
    char location[32];
    snprintf(location, sizeof location, "churn.c:%d", i + 1);
    sites[i] = dragnet_add_site(profiler, "fill", "Churn", location, "Slot", 0);
  }
  dragnet_census(profiler);
  puts("ready");
  fflush(stdout);

  uint64_t random = 1;
  long long reports = 0;
  while ((double)clock() / CLOCKS_PER_SEC < atof(argv[1])) {
    for (int i = 0; i < kBatch; ++i) {
      random = random * 6364136223846793005U + 1442695040888963407U;
      const size_t slot = (random >> 40) % kSlots;
      const size_t used = (random >> 20) % kSlots;
      dragnet_died(profiler, tags[slot], 16 + slot % 64);
      tags[slot] = dragnet_born(profiler, DRAGNET_MAIN, sites[slot % kSites], 16 + slot % 64);
      dragnet_used(profiler, &tags[used], 16 + used % 64);
    }
    reports += 3 * kBatch;
  }
  dragnet_finish(profiler);
  printf("%lld\n", reports);
  return 0;
}
