#include "runtime/native/pages/watch.hpp"

#include <sys/mman.h>

#include <cerrno>

namespace dragnet::native {
namespace {

bool advise(Address first, std::size_t pages, int advice) {
  return madvise(pointer_to(first), pages * kPageSize, advice) == 0;
}

bool is_odd(Address page) { return page / kPageSize % 2 == 1; }

void isolate_odd_pages(Address first, std::size_t pages) {
  const Address end = first + pages * kPageSize;
  for (Address page = first | kPageSize; page < end; page += 2 * kPageSize) isolate(page);
}

}  // namespace

void isolate(Address page) { advise(page, 1, is_odd(page) ? MADV_SEQUENTIAL : MADV_RANDOM); }

void isolate_run(Address first, std::size_t pages) {
  advise(first, pages, MADV_RANDOM);
  isolate_odd_pages(first, pages);
}

void isolate_again(Address page) { isolate_run(page - kPageSize, 3); }

void rejoin(Address start, std::size_t size) { madvise(pointer_to(start), size, MADV_NORMAL); }

void clear_run(Address first, std::size_t pages) {
  advise(first, pages, MADV_POPULATE_WRITE);
  if (advise(first, pages, MADV_COLD) || errno != EINVAL) return;
  // Locked memory refuses the advice. Locking on fault marks no page. One page at a time, since
  // the program may have locked only some.
  for (Address page = first; page < first + pages * kPageSize; page += kPageSize) {
    if (advise(page, 1, MADV_COLD) || !advise(page, 0, MADV_COLD)) continue;
    munlock(pointer_to(page), kPageSize);
    advise(page, 1, MADV_COLD);
    mlock2(pointer_to(page), kPageSize, MLOCK_ONFAULT);
  }
}

// Each mapping that is cleared interrupts every processor that runs the program, so a run of slots
// is merged into one first.
void clear_pages(std::span<const Address> pages) {
  constexpr std::size_t kWorthMerging = 3;
  while (!pages.empty()) {
    const Address first = pages.front();
    std::size_t run = 1;
    while (run < pages.size() && pages[run] == first + run * kPageSize) ++run;
    const bool merges = run >= kWorthMerging && is_slot(first);
    if (merges) advise(first, run, MADV_RANDOM);
    clear_run(first, run);
    if (merges) isolate_odd_pages(first, run);
    pages = pages.subspan(run);
  }
}

}  // namespace dragnet::native
