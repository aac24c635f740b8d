#include <dragnet/dragnet.h>

int main(int argc, char** argv) {
  dragnet_profiler* profiler;
  if (dragnet_start(&profiler, &argc, argv, "", DRAGNET_REPORTS_USE)) return 1;

  dragnet_site site = dragnet_add_site(profiler, "hoard", "Pool", "pool.c:8", "Buffer", 0);
  dragnet_tag buffer = dragnet_born(profiler, DRAGNET_MAIN, site, 4096);
  dragnet_used(profiler, &buffer, 4096);
  dragnet_census(profiler); /* the buffer is in use */
  dragnet_census(profiler); /* and now it drags */
  dragnet_died(profiler, buffer, 4096);

  dragnet_finish(profiler);
  return 0;
}
