#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "hp2report/base/tape.hpp"

namespace dragnet::report {

struct RawEvent {
  std::uint16_t id = 0;
  std::uint16_t capability = 0xFFFF;
  std::uint64_t nanoseconds = 0;
  std::string_view payload;  // at most 65,535 bytes, and valid only while it is being visited
};

// Events that are put aside whole, in file order. See Note [One pass, then the tape].
class EventSpool {
 public:
  void add(const RawEvent& event);
  void for_each(const std::function<void(const RawEvent&)>& visit) const;
  [[nodiscard]] std::uint64_t size() const { return count_; }

 private:
  Tape tape_;
  std::uint64_t count_ = 0;
};

}  // namespace dragnet::report
