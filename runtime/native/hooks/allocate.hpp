// The shape that every allocation hook has: count the bytes, and jump to jemalloc.
//
//   malloc -> passes? -> plain_malloc                           all but about 500 calls a second
//                    \-> sample -> decide -> unwind -> SampledHeap::allocate
//   free   -> is_sampled? -> plain_free
//                        \-> SampledHeap::release
#pragma once

#include "runtime/native/jemalloc.hpp"
#include "runtime/native/pages/region.hpp"
#include "runtime/native/session/sampled_heap.hpp"
#include "runtime/native/session/thread_state.hpp"

#define DRAGNET_EXPORT __attribute__((visibility("default")))

namespace dragnet::native {

// For a block that did not pass the picker. Null if it is to be a plain one after all.
void* sample(const Request& request) noexcept;
void release_sample(void* block) noexcept;
std::size_t usable_size(const void* block) noexcept;
// As realloc, for a block that is not null and a size that is not 0.
void* reallocate(void* block, const Request& request) noexcept;

// From this size, a realloc that stays in its size class is no new allocation. Otherwise a buffer
// that grows a little at a time would be copied in and out of the region at every step.
inline constexpr std::size_t kLargeBlock = 16 << 10;

template <auto plain, class... Arguments>
[[gnu::cold, gnu::noinline]] void* allocate_slowly(std::size_t size, std::size_t alignment,
                                                   bool zeroed, Arguments... arguments) noexcept {
  void* const block = sample({size, alignment, zeroed});
  return block != nullptr ? block : plain(arguments...);
}

template <auto plain, class... Arguments>
[[gnu::always_inline]] inline void* allocate(Request request, Arguments... arguments) noexcept {
  if (this_thread.picker.passes(request.size)) [[likely]] {
    return plain(arguments...);
  }
  return allocate_slowly<plain>(request.size, request.alignment, request.zeroed, arguments...);
}

[[gnu::always_inline]] inline void release(void* block) noexcept {
  if (is_sampled(block)) [[unlikely]] {
    return release_sample(block);
  }
  plain_free(block);
}

}  // namespace dragnet::native
