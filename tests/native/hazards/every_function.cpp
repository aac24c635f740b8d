#include <malloc.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <new>

#include "hazard.h"

DEFINE_SITE(make_held)

namespace {

using std::align_val_t;
using std::nothrow;
using std::size_t;

volatile size_t too_much = SIZE_MAX - 100;
volatile size_t no_power_of_two = 48;

// Enough of each size that some are sampled. All of the usable size is written.
template <class Make, class Free>
void exercise(size_t alignment, Make make, Free release) {
  for (const size_t size : {0, 1, 100, 4000, 4096, 4097, 15000, 70000, 3 << 20}) {
    char* blocks[200];
    const size_t count = size > 100000 ? 4 : std::size(blocks);
    for (size_t i = 0; i < count; ++i) {
      errno = EDOM;
      blocks[i] = static_cast<char*>(make(size));
      CHECK(blocks[i] != nullptr && errno == EDOM);
      CHECK(reinterpret_cast<uintptr_t>(blocks[i]) % (size < 16 ? 1 : alignment) == 0);
      CHECK(malloc_usable_size(blocks[i]) >= size);
      memset(blocks[i], static_cast<int>(i), malloc_usable_size(blocks[i]));
    }
    for (size_t i = 0; i < count; ++i) {
      CHECK(size == 0 || (blocks[i][0] == char(i) && blocks[i][size - 1] == char(i)));
      release(blocks[i], size);
      CHECK(errno == EDOM);
    }
  }
}

void* checked_calloc(size_t size) {
  char* block = static_cast<char*>(calloc(size, 1));
  CHECK(size == 0 || (block[0] == 0 && memcmp(block, block + 1, size - 1) == 0));
  return block;
}

void* by_posix_memalign(size_t alignment, size_t size) {
  void* block = nullptr;
  CHECK(posix_memalign(&block, alignment, size) == 0);
  return block;
}

void refused(const void* block) { printf("%p %s\n", block, strerrorname_np(errno)); }

}  // namespace

#define EXERCISE(alignment, make, release)       \
  exercise(                                      \
      alignment, [&](size_t n) { return make; }, \
      [&](void* p, [[maybe_unused]] size_t n) { release; })

int main() {
  char** held = make_held();
  EXERCISE(16, malloc(n), free(p));
  EXERCISE(16, checked_calloc(n), free(p));
  EXERCISE(16, realloc(nullptr, n), CHECK(realloc(p, 0) == nullptr));
  EXERCISE(16, reallocarray(nullptr, n, 1), free(p));
  EXERCISE(4096, valloc(n), free(p));
  EXERCISE(4096, pvalloc(n), free(p));
  EXERCISE(64, memalign(no_power_of_two, n), free(p));
  EXERCISE(16, operator new(n), operator delete(p));
  EXERCISE(16, operator new(n), operator delete(p, n));
  EXERCISE(16, operator new(n, nothrow), operator delete(p, nothrow));
  EXERCISE(16, operator new[](n), operator delete[](p));
  EXERCISE(16, operator new[](n), operator delete[](p, n));
  EXERCISE(16, operator new[](n, nothrow), operator delete[](p, nothrow));
  for (const size_t bytes : {64, 4096, 16384}) {
    const align_val_t a{bytes};
    EXERCISE(bytes, aligned_alloc(bytes, n), free(p));
    EXERCISE(bytes, by_posix_memalign(bytes, n), free(p));
    EXERCISE(bytes, operator new(n, a), operator delete(p, a));
    EXERCISE(bytes, operator new(n, a), operator delete(p, n, a));
    EXERCISE(bytes, operator new(n, a, nothrow), operator delete(p, a, nothrow));
    EXERCISE(bytes, operator new[](n, a), operator delete[](p, a));
    EXERCISE(bytes, operator new[](n, a), operator delete[](p, n, a));
    EXERCISE(bytes, operator new[](n, a, nothrow), operator delete[](p, a, nothrow));
  }

  refused(malloc(too_much));
  refused(malloc(too_much >> 4));
  refused(calloc(too_much, 2));
  refused(reallocarray(nullptr, too_much, 2));
  refused(memalign(64, too_much));
  refused(pvalloc(too_much));
  void* block = nullptr;
  printf("%d %d\n", posix_memalign(&block, 24, 8), posix_memalign(&block, 64, too_much));
  printf("%zu\n", malloc_usable_size(nullptr));
  free(nullptr);
  linger();
  free_blocks(held);
}
