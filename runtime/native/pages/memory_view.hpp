// What /proc tells a thread about its process's memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "posix/descriptor.hpp"
#include "runtime/native/pages/watch.hpp"

namespace dragnet::native {

class MemoryView {
 public:
  // `proc` is the /proc folder. The view lasts as long as the calling thread, through any chroot.
  explicit MemoryView(int proc);

  // Fills in the pages, which are in rising order.
  void look_at(std::span<Sighting> pages) const;

  // Follows `look_at`. Where a touch was seen in a mapping of several pages, finds out whose it
  // was.
  void look_closer(std::span<Sighting> pages) const;

  // Resident memory that no file backs, or 0.
  [[nodiscard]] std::int64_t anonymous_bytes() const;

  // Tries the whole mechanism on an isolated page, and says what is wrong with it, if anything.
  [[nodiscard]] std::optional<std::string> why_blind(Address page) const;

 private:
  Descriptor smaps_;
  Descriptor statm_;
};

}  // namespace dragnet::native
