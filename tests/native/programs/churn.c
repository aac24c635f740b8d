/* Replaces and touches blocks of many sizes for so many seconds, and prints its own resident kB and
 * mappings each half second. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long count_in(const char* path, const char* format) {
  FILE* file = fopen(path, "r");
  char line[512];
  long count = 0;
  while (fgets(line, sizeof line, file) != NULL) {
    if (format == NULL) ++count;
    if (format != NULL && sscanf(line, format, &count) == 1) break;
  }
  fclose(file);
  return count;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  enum { kBlocks = 4096 };
  static char* blocks[kBlocks];
  const double end = seconds() + (argc > 1 ? atof(argv[1]) : 1);
  unsigned random = 1;
  for (double report = seconds() + 0.5; seconds() < end;) {
    random = random * 1664525 + 1013904223;
    const unsigned index = (random >> 8) % kBlocks;
    const size_t size = (size_t)16 << index % 12;
    if (blocks[index] != NULL && random >> 30 != 0) {
      ++blocks[index][size / 2];
    } else {
      free(blocks[index]);
      blocks[index] = memset(malloc(size), 1, size);
    }
    if (seconds() < report) continue;
    report += 0.5;
    printf("%ld %ld\n", count_in("/proc/self/status", "RssAnon: %ld"),
           count_in("/proc/self/maps", NULL));
  }
}
