// The C allocation functions, with glibc's answers in the corners, and jemalloc's own.
#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>

#include "runtime/native/hooks/allocate.hpp"

using namespace dragnet::native;

namespace {

void* refuse(int error) {
  errno = error;
  return nullptr;
}

void* allocate_aligned(std::size_t alignment, std::size_t size) {
  if (alignment > SIZE_MAX / 2 + 1) return refuse(EINVAL);
  alignment = std::bit_ceil(alignment);
  void* const block = allocate<plain_memalign>({size, alignment}, alignment, size);
  return block != nullptr ? block : refuse(ENOMEM);
}

Request request_with(std::size_t size, int flags) {
  constexpr int kAlignmentBits = 0x3F;
  return {size, std::size_t{1} << (flags & kAlignmentBits), (flags & MALLOCX_ZERO) != 0};
}

// A program that names an arena wants that arena's memory.
bool names_an_arena(int flags) { return static_cast<unsigned>(flags) >= MALLOCX_ARENA(0); }

}  // namespace

extern "C" {

DRAGNET_EXPORT void* malloc(std::size_t size) noexcept {
  return allocate<plain_malloc>({size}, size);
}

DRAGNET_EXPORT void* calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return refuse(ENOMEM);
  return allocate<plain_calloc>({bytes, 1, true}, count, size);
}

DRAGNET_EXPORT void* realloc(void* block, std::size_t size) noexcept {
  if (block == nullptr) return allocate<plain_malloc>({size}, size);
  if (size == 0) {
    release(block);
    return nullptr;
  }
  // A block that does not pass leaves the picker as it was, for `reallocate` to ask again.
  if (!is_sampled(block) && size < kLargeBlock && this_thread.picker.passes(size)) [[likely]] {
    return plain_realloc(block, size);
  }
  return reallocate(block, {size});
}

DRAGNET_EXPORT void* reallocarray(void* block, std::size_t count, std::size_t size) noexcept {
  std::size_t bytes = 0;
  return __builtin_mul_overflow(count, size, &bytes) ? refuse(ENOMEM) : realloc(block, bytes);
}

DRAGNET_EXPORT void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return allocate_aligned(alignment, size);
}

DRAGNET_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocate_aligned(alignment, size);
}

DRAGNET_EXPORT int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* const block = allocate_aligned(alignment, size);
  if (block == nullptr) return ENOMEM;
  *result = block;
  return 0;
}

DRAGNET_EXPORT void* valloc(std::size_t size) noexcept { return allocate_aligned(kPageSize, size); }

DRAGNET_EXPORT void* pvalloc(std::size_t size) noexcept {
  const std::size_t rounded = page_of(size + kPageSize - 1);
  return rounded < size ? refuse(ENOMEM) : allocate_aligned(kPageSize, rounded);
}

DRAGNET_EXPORT void free(void* block) noexcept { release(block); }
DRAGNET_EXPORT void cfree(void* block) noexcept { release(block); }
DRAGNET_EXPORT void free_sized(void* block, std::size_t) noexcept { release(block); }
DRAGNET_EXPORT void free_aligned_sized(void* block, std::size_t, std::size_t) noexcept {
  release(block);
}

DRAGNET_EXPORT std::size_t malloc_usable_size(void* block) noexcept {
  return is_sampled(block) ? usable_size(block) : plain_malloc_usable_size(block);
}

// For programs that link jemalloc themselves. Its functions that take no block are exported as they
// are, so such a program's copy of jemalloc is never used.

DRAGNET_EXPORT void* mallocx(std::size_t size, int flags) noexcept {
  if (names_an_arena(flags)) return plain_mallocx(size, flags);
  return allocate<plain_mallocx>(request_with(size, flags), size, flags);
}

DRAGNET_EXPORT void* rallocx(void* block, std::size_t size, int flags) noexcept {
  if (names_an_arena(flags) && !is_sampled(block)) return plain_rallocx(block, size, flags);
  return reallocate(block, request_with(size, flags));
}

DRAGNET_EXPORT std::size_t xallocx(void* block, std::size_t size, std::size_t extra,
                                   int flags) noexcept {
  return is_sampled(block) ? usable_size(block) : plain_xallocx(block, size, extra, flags);
}

DRAGNET_EXPORT std::size_t sallocx(const void* block, int) noexcept { return usable_size(block); }

DRAGNET_EXPORT void dallocx(void* block, int flags) noexcept {
  return is_sampled(block) ? release_sample(block) : plain_dallocx(block, flags);
}

DRAGNET_EXPORT void sdallocx(void* block, std::size_t size, int flags) noexcept {
  return is_sampled(block) ? release_sample(block) : plain_sdallocx(block, size, flags);
}

}  // extern "C"
