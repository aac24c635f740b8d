// The profiler's own allocations. The linker's --wrap sends them here, so they are never sampled
// and never reach an allocator that the program has put in place.
// They have an arena of their own, and so leave the layout of the program's heap alone.
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <new>

#include "runtime/native/jemalloc.hpp"

namespace {

int own_flags() {
  // Two threads may each make one, and none if it fails: any arena will do.
  static constinit std::atomic<unsigned> arena = 0;
  if (unsigned made = 0; arena == 0) {
    std::size_t size = sizeof made;
    if (mallctl("arenas.create", &made, &size, nullptr, 0) == 0) arena = made;
  }
  return MALLOCX_ARENA(arena.load()) | MALLOCX_TCACHE_NONE;
}

void* take(std::size_t size, int flags = 0) {
  return plain_mallocx(std::max<std::size_t>(size, 1), own_flags() | flags);
}

void give_back(void* block) {
  if (block != nullptr) plain_dallocx(block, MALLOCX_TCACHE_NONE);
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

}  // namespace

extern "C" {

void* __wrap_malloc(std::size_t size) { return take(size); }
void* __wrap_realloc(void* block, std::size_t size) {
  return block == nullptr ? take(size)
                          : plain_rallocx(block, std::max<std::size_t>(size, 1), own_flags());
}
void __wrap_free(void* block) { give_back(block); }

void* __wrap__Znwm(std::size_t size) { return or_throw(take(size)); }
void* __wrap__Znam(std::size_t size) { return or_throw(take(size)); }
void* __wrap__ZnwmRKSt9nothrow_t(std::size_t size) { return take(size); }
void* __wrap__ZnamRKSt9nothrow_t(std::size_t size) { return take(size); }
void* __wrap__ZnwmSt11align_val_t(std::size_t size, std::size_t alignment) {
  return or_throw(take(size, MALLOCX_ALIGN(alignment)));
}

void __wrap__ZdlPv(void* block) { give_back(block); }
void __wrap__ZdaPv(void* block) { give_back(block); }
void __wrap__ZdlPvm(void* block) { give_back(block); }
void __wrap__ZdaPvm(void* block) { give_back(block); }
void __wrap__ZdlPvSt11align_val_t(void* block) { give_back(block); }
void __wrap__ZdlPvmSt11align_val_t(void* block) { give_back(block); }

}  // extern "C"
