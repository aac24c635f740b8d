// Sampled blocks of more than a page. They come from a jemalloc arena inside the region, so they
// are cached, grown in place and given back to the kernel just as plain ones are.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dragnet::native {

class BlockArena {
 public:
  // A process has one.
  explicit BlockArena(std::uint64_t entropy);

  // Whole pages, or null.
  [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment, bool zeroed) const;
  [[nodiscard]] bool resize_in_place(void* block, std::size_t size) const;
  static void release(void* block);

  // jemalloc returns idle memory only while an arena is busy, and this one rarely is.
  void decay() const;

 private:
  unsigned index_ = 0;  // 0 if the arena could not be made
};

}  // namespace dragnet::native
