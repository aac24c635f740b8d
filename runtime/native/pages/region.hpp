// The addresses where sampled blocks live.
//
// The region lies below the heap and the libraries, so that reading /proc/self/smaps can stop long
// before them. Nothing is reserved, because a reservation counts against RLIMIT_AS and makes
// mlockall fail. The kernel gives out these addresses only to a program that asks for them, and
// such memory never reaches free().
//
//   1 TiB | slots, for blocks of up to a page | larger blocks | fence | 2 TiB
#pragma once

#include <cstddef>
#include <cstdint>

namespace dragnet::native {

using Address = std::uintptr_t;

inline constexpr std::size_t kPageSize = 4096;
inline constexpr Address kRegionStart = Address{1} << 40;
inline constexpr Address kBlocksStart = kRegionStart + (Address{1} << 36);
inline constexpr Address kFenceStart = 2 * kRegionStart - 16 * kPageSize;

inline Address address_of(const void* block) { return reinterpret_cast<Address>(block); }
inline void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }
constexpr Address page_of(Address address) { return address & ~(kPageSize - 1); }

[[gnu::always_inline]] inline bool is_sampled(const void* block) {
  return address_of(block) / kRegionStart == 1;
}
constexpr bool is_slot(Address sampled) { return sampled < kBlocksStart; }

// Fresh memory at exactly that address, unless something is there.
[[nodiscard]] bool map_at(Address start, std::size_t size);

// Tiny mappings that keep the kernel's read-ahead in smaps from walking whatever lies above.
void build_fence();

}  // namespace dragnet::native
