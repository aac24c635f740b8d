#include "runtime/native/pages/watch.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <functional>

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

// Calls `visit(run)` for each run of neighbouring pages.
template <class Page, class AddressOf, class Visit>
void each_run(std::span<const Page> pages, AddressOf address, Visit visit) {
  while (!pages.empty()) {
    std::size_t length = 1;
    while (length < pages.size() && std::invoke(address, pages[length]) ==
                                        std::invoke(address, pages[0]) + length * kPageSize) {
      ++length;
    }
    visit(pages.first(length));
    pages = pages.subspan(length);
  }
}

}  // namespace

void isolate(Address page) { advise(page, 1, is_odd(page) ? MADV_SEQUENTIAL : MADV_RANDOM); }

void isolate_run(Address first, std::size_t pages) {
  advise(first, pages, MADV_RANDOM);
  isolate_odd_pages(first, pages);
}

// The first of a run stays as it is, and keeps the group from merging with the one before.
void group_slots(std::span<const Sighting> slots) {
  constexpr std::ptrdiff_t kWorthGrouping = 4;
  each_run(slots, &Sighting::page, [](std::span<const Sighting> run) {
    run = run.subspan(1);
    if (std::ranges::count_if(run, &Sighting::isolated) < kWorthGrouping) return;
    rejoin(run[0].page, run.size() * kPageSize);
  });
}

// With the pages on either side, which may have the very advice that a page is about to get.
void isolate_again(std::span<const Sighting> pages) {
  each_run(pages, &Sighting::page, [](std::span<const Sighting> run) {
    const Address first = run[0].page;
    isolate_run(first, run.size());
    isolate(first - kPageSize);
    isolate(first + run.size() * kPageSize);
  });
}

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
  each_run(pages, std::identity(), [](std::span<const Address> run) {
    const bool merges = run.size() >= kWorthMerging && is_slot(run[0]);
    if (merges) advise(run[0], run.size(), MADV_RANDOM);
    clear_run(run[0], run.size());
    if (merges) isolate_odd_pages(run[0], run.size());
  });
}

}  // namespace dragnet::native
