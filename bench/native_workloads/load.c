/* Workloads for bench/native, beside the four real programs.
 *
 *   load threads 8    eight threads replace and read small blocks of their own
 *   load live 8       builds 8 GB in blocks of 64 B to 1 MB, and keeps reading a tenth
 *   load buffers 1    large blocks that are freed at once, or grown by realloc
 */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t next(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return *state >> 33;
}

static void* replace_and_read(void* seed) {
  enum { kBlocks = 50000 };
  uint64_t random = (uintptr_t)seed;
  char** blocks = calloc(kBlocks, sizeof *blocks);
  uintptr_t sum = 0;
  for (int step = 0; step < 5000000; ++step) {
    char** block = &blocks[next(&random) % kBlocks];
    if (*block != NULL) sum += **block;
    free(*block);
    const size_t size = 16 + next(&random) % 500;
    *block = memset(malloc(size), step, size);
  }
  return (void*)sum;
}

static long threads(int count) {
  pthread_t ids[64];
  long sum = 0;
  for (intptr_t i = 0; i < count; ++i) pthread_create(&ids[i], NULL, replace_and_read, (void*)i);
  for (int i = 0; i < count; ++i) {
    void* result = NULL;
    pthread_join(ids[i], &result);
    sum += (intptr_t)result;
  }
  return sum;
}

/* Equal bytes in each of eight sizes. */
static long live(int gigabytes) {
  struct Block {
    struct Block* next;
  }* hot = NULL;
  for (int round = 0; round < gigabytes * 120; ++round) {
    for (size_t size = 64; size <= 1 << 20; size *= 4) {
      for (size_t made = 0; made < 1 << 20; made += size) {
        struct Block* block = memset(malloc(size), 1, size);
        if (round % 10 != 0) continue;
        block->next = hot;
        hot = block;
      }
    }
  }
  long count = 0;
  for (int pass = 0; pass < 200; ++pass) {
    for (const struct Block* block = hot; block != NULL; block = block->next) ++count;
  }
  return count;
}

static long buffers(int rounds) {
  uint64_t random = 1;
  long sum = 0;
  for (int step = 0; step < rounds * 100000; ++step) {
    const size_t size = 20000 + next(&random) % 1000000;
    char* buffer = memset(malloc(size), step, size / 2);
    sum += buffer[size / 4];
    free(buffer);
  }
  char* text = NULL;
  for (size_t size = 100; size < 500000000; size += 100) {
    char* grown = realloc(text, size);
    if (grown == NULL) abort();
    text = grown;
    memset(text + size - 100, 1, 100);
  }
  free(text);
  return sum;
}

int main(int argc, char** argv) {
  const int amount = argc == 3 ? atoi(argv[2]) : 0;
  if (amount < 1 || amount > 64) return 2;
  long (*workload)(int) = argv[1][0] == 't' ? threads : argv[1][0] == 'l' ? live : buffers;
  printf("%ld\n", workload(amount));
}
