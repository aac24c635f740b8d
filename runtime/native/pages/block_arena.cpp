#include "runtime/native/pages/block_arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <string>

#include "runtime/native/jemalloc.hpp"
#include "runtime/native/pages/region.hpp"

namespace dragnet::native {
namespace {

constinit std::atomic<Address> next_extent = 0;

void* map_extent(extent_hooks_t*, void* wanted, std::size_t size, std::size_t alignment, bool* zero,
                 bool* commit, unsigned) {
  Address end = next_extent;
  const Address start = (end + alignment - 1) & ~(alignment - 1);
  if (wanted != nullptr || start > kFenceStart || size > kFenceStart - start) return nullptr;
  if (!map_at(start, size)) {
    // Steps over a mapping of the program's own.
    if (errno == EEXIST) next_extent.compare_exchange_strong(end, start + size);
    return nullptr;
  }
  next_extent.compare_exchange_strong(end, start + size);
  // Pieces of a mapping can merge again only if it had memory before it was cut.
  *static_cast<volatile char*>(pointer_to(start)) = 0;
  *zero = *commit = true;
  return pointer_to(start);
}

// These three return false for success.
bool purge_extent(extent_hooks_t*, void* extent, std::size_t, std::size_t offset, std::size_t size,
                  unsigned) {
  return madvise(static_cast<char*>(extent) + offset, size, MADV_DONTNEED) != 0;
}
bool split_extent(extent_hooks_t*, void*, std::size_t, std::size_t, std::size_t, bool, unsigned) {
  return false;
}
bool merge_extents(extent_hooks_t*, void*, std::size_t, void*, std::size_t, bool, unsigned) {
  return false;
}

constinit extent_hooks_t region_hooks = {.alloc = map_extent,
                                         .dalloc = nullptr,
                                         .destroy = nullptr,
                                         .commit = nullptr,
                                         .decommit = nullptr,
                                         .purge_lazy = nullptr,
                                         .purge_forced = purge_extent,
                                         .split = split_extent,
                                         .merge = merge_extents};

}  // namespace

BlockArena::BlockArena(std::uint64_t entropy) {
  next_extent = kBlocksStart + page_of(entropy % (kBlocksStart - kRegionStart));
  extent_hooks_t* hooks = &region_hooks;
  std::size_t size = sizeof index_;
  if (mallctl("arenas.create", &index_, &size, &hooks, sizeof(void*)) != 0) index_ = 0;
}

void* BlockArena::allocate(std::size_t size, std::size_t alignment, bool zeroed) const {
  if (index_ == 0) return nullptr;
  const int align = MALLOCX_LG_ALIGN(std::countr_zero(std::max(alignment, kPageSize)));
  const int zero = zeroed ? MALLOCX_ZERO : 0;
  return plain_mallocx(size, MALLOCX_ARENA(index_) | MALLOCX_TCACHE_NONE | align | zero);
}

bool BlockArena::resize_in_place(void* block, std::size_t size) const {
  const int flags = MALLOCX_ARENA(index_) | MALLOCX_ALIGN(kPageSize);
  return plain_xallocx(block, size, 0, flags) == nallocx(size, flags);
}

void BlockArena::release(void* block) { plain_dallocx(block, MALLOCX_TCACHE_NONE); }

void BlockArena::decay() const {
  if (index_ == 0) return;
  mallctl(("arena." + std::to_string(index_) + ".decay").c_str(), nullptr, nullptr, nullptr, 0);
}

}  // namespace dragnet::native
