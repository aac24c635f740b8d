// The profiler's own allocations. The linker's --wrap sends them here, so they are never sampled
// and never reach an allocator that the program has put in place.
#include <cstddef>
#include <new>

#include "runtime/native/jemalloc.hpp"

namespace {

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

}  // namespace

extern "C" {

void* __wrap_malloc(std::size_t size) { return plain_malloc(size); }
void* __wrap_realloc(void* block, std::size_t size) { return plain_realloc(block, size); }
void __wrap_free(void* block) { plain_free(block); }

void* __wrap__Znwm(std::size_t size) { return or_throw(plain_malloc(size)); }
void* __wrap__Znam(std::size_t size) { return or_throw(plain_malloc(size)); }
void* __wrap__ZnwmRKSt9nothrow_t(std::size_t size) { return plain_malloc(size); }
void* __wrap__ZnamRKSt9nothrow_t(std::size_t size) { return plain_malloc(size); }
void* __wrap__ZnwmSt11align_val_t(std::size_t size, std::size_t alignment) {
  return or_throw(plain_memalign(alignment, size));
}

void __wrap__ZdlPv(void* block) { plain_free(block); }
void __wrap__ZdaPv(void* block) { plain_free(block); }
void __wrap__ZdlPvm(void* block) { plain_free(block); }
void __wrap__ZdaPvm(void* block) { plain_free(block); }
void __wrap__ZdlPvSt11align_val_t(void* block) { plain_free(block); }
void __wrap__ZdlPvmSt11align_val_t(void* block) { plain_free(block); }

}  // extern "C"
