// Making a page's referenced bit readable, and clearing it.
//
// Note [One mapping per watched page]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// The processor marks a page on every access, the kernel's own included. /proc/self/smaps adds up
// those marks per mapping, and MADV_COLD clears them. Neither needs a privilege or a signal, and no
// system call can fail because of them. The kernel merges neighbouring mappings unless they differ,
// so even pages get the advice MADV_RANDOM and odd ones MADV_SEQUENTIAL, which for anonymous memory
// change only swap read-ahead and reclaim order.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/native/pages/region.hpp"

namespace dragnet::native {

// A page of which nothing is known counts as touched: waste is never claimed unseen.
struct Sighting {
  Address page = 0;
  bool touched = true;
  bool isolated = true;
};

void isolate(Address page);
void isolate_run(Address first, std::size_t pages);
// Reading smaps costs by the mapping, so runs of quiet slots share one until any is touched.
void group_slots(std::span<const Sighting> slots);
// Undoes that, or the work of the program's own madvise. Both take pages in rising order.
void isolate_again(std::span<const Sighting> pages);
// Lets the mappings of a range merge again.
void rejoin(Address start, std::size_t size);

// Gives the pages memory of their own, and marks them untouched. A page that was never written is
// the shared zero page, whose reads leave no mark, and one shared with a forked child cannot be
// cleared. The kernel also skips a page that another processor has just faulted in, so the thread
// that allocates a page must be the first to call this.
void clear_run(Address first, std::size_t pages);

// The same for scattered pages, in rising order.
void clear_pages(std::span<const Address> pages);

}  // namespace dragnet::native
