#include "runtime/native/pages/region.hpp"

#include <sys/mman.h>

#include "runtime/native/pages/watch.hpp"

namespace dragnet::native {

bool map_at(Address start, std::size_t size) {
  void* const memory =
      mmap(pointer_to(start), size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (memory == pointer_to(start)) return true;
  // A kernel that does not know the flag takes the address as a hint.
  if (memory != MAP_FAILED) munmap(memory, size);
  return false;
}

void build_fence() {
  constexpr std::size_t kPosts = 8;
  if (map_at(kFenceStart, kPosts * kPageSize)) isolate_run(kFenceStart, kPosts);
}

}  // namespace dragnet::native
