// From a cost-centre stack and what is done under it, to the cell or stack that results.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "dragnet/detail/hot.hpp"

namespace dragnet::runtime {

// A shared function runs under many stacks, so its one-entry cache misses all the time. The
// direct-mapped table in front of the map lets such a miss be served without a call frame.
class Memo {
 public:
  // Null does not mean that it is unknown.
  [[nodiscard]] DRAGNET_INLINE const std::uint32_t* recent(std::uint32_t action,
                                                           detail::StackId stack) const {
    const Slot& slot = slots_[index(action, stack)];
    return slot.key == key(action, stack) ? &slot.answer : nullptr;
  }

  template <class WorkOut>
  std::uint32_t answer(std::uint32_t action, detail::StackId stack, WorkOut work_out) {
    const auto known = all_.find(key(action, stack));
    const std::uint32_t result = known != all_.end() ? known->second : work_out();
    if (known == all_.end()) all_[key(action, stack)] = result;
    if (2 * all_.size() > slots_.size()) reset_slots(2 * slots_.size());
    slots_[index(action, stack)] = {key(action, stack), result};
    return result;
  }

  [[nodiscard]] bool empty() const { return all_.empty(); }
  void clear() {
    all_.clear();
    reset_slots(kFewestSlots);
  }

 private:
  static constexpr std::size_t kFewestSlots = 1024;

  struct Slot {
    std::uint64_t key = ~std::uint64_t{0};
    std::uint32_t answer = 0;
  };

  static std::uint64_t key(std::uint32_t action, detail::StackId stack) {
    return std::uint64_t{action} << 32 | stack;
  }
  [[nodiscard]] std::size_t index(std::uint32_t action, detail::StackId stack) const {
    return (stack + action * 0x9E3779B1U) & mask_;
  }
  void reset_slots(std::size_t count) {
    slots_.assign(count, {});
    mask_ = count - 1;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kFewestSlots);
  std::size_t mask_ = kFewestSlots - 1;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> all_;
};

}  // namespace dragnet::runtime
