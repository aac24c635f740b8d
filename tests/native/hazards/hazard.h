/* Each program here does one thing that trips preloaded profilers, and prints what it saw. */
#pragma once

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(claim)                                                   \
  do {                                                                 \
    if (!(claim)) {                                                    \
      fprintf(stderr, "%s:%d: %s (%m)\n", __FILE__, __LINE__, #claim); \
      _exit(99);                                                       \
    }                                                                  \
  } while (0)

enum { kSkipped = 77, kBlocks = 1 << 16, kBlockSize = 256 };

/* Defines a function that allocates and fills 16 MiB in small blocks, and so is a site. */
#define DEFINE_SITE(name)                                                 \
  static __attribute__((noinline)) char** name(void) {                    \
    char** blocks = (char**)malloc(kBlocks * sizeof *blocks);             \
    for (int i = 0; i < kBlocks; ++i) {                                   \
      blocks[i] = (char*)memset(malloc(kBlockSize), i % 251, kBlockSize); \
    }                                                                     \
    return blocks;                                                        \
  }

static inline void check_blocks(char** blocks) {
  for (int i = 0; i < kBlocks; ++i) CHECK(blocks[i][kBlockSize - 1] == (char)(i % 251));
}

static inline void free_blocks(char** blocks) {
  check_blocks(blocks);
  for (int i = 0; i < kBlocks; ++i) free(blocks[i]);
  free(blocks);
}

/* Long enough for many censuses. */
static inline void linger(void) { usleep(300 * 1000); }

static inline int status_of(pid_t child) {
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child);
  return status;
}
