// What /proc tells a thread about its process's memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/native/descriptor.hpp"
#include "runtime/native/pages/region.hpp"

namespace dragnet::native {

// A page of which nothing is known counts as touched: waste is never claimed unseen.
struct Sighting {
  Address page = 0;
  bool touched = true;
  bool isolated = true;
};

class MemoryView {
 public:
  // `proc` is the /proc folder. The view lasts as long as the calling thread, through any chroot.
  explicit MemoryView(int proc);

  // Fills in the pages, which are in rising order.
  void look_at(std::span<Sighting> pages) const;

  // Resident memory that no file backs, or 0.
  [[nodiscard]] std::int64_t anonymous_bytes() const;

  // Tries the whole mechanism on an isolated page, and says what is wrong with it, if anything.
  [[nodiscard]] std::optional<std::string> why_blind(Address page) const;

 private:
  Descriptor smaps_;
  Descriptor statm_;
};

}  // namespace dragnet::native
