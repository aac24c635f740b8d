// Watched pages for blocks of up to a page. A slot stays resident and isolated when it is given
// back, so sampling a short-lived block costs no system call.
#pragma once

#include <optional>
#include <vector>

#include "runtime/native/pages/region.hpp"

namespace dragnet::native {

class Slots {
 public:
  // `entropy` moves the first slot, so that addresses stay as hard to guess as the allocator's.
  explicit Slots(std::uint64_t entropy);

  std::optional<Address> take();
  void give_back(Address page) { free_.push_back(page); }

  [[nodiscard]] std::size_t count() const { return count_; }

  // A block ends where its page ends, so its address tells its size.
  static Address block_in(Address page, std::size_t usable) { return page + kPageSize - usable; }
  static std::size_t usable_size(Address block) { return page_of(block) + kPageSize - block; }

 private:
  void grow();

  Address next_chunk_;
  std::size_t count_ = 0;
  std::vector<Address> free_;
};

}  // namespace dragnet::native
