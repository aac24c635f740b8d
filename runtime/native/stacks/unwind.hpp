#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace dragnet::native {

// The calls that led here, innermost first. It reads .eh_frame, so it needs no frame pointers, and
// it neither locks nor allocates. It ends at code that has no unwind table, such as a JIT's.
class CallStack {
 public:
  static constexpr std::size_t kDeepest = 256;

  [[gnu::always_inline]] CallStack() { capture(); }

  // Each address lies inside a call instruction.
  [[nodiscard]] std::span<const std::uintptr_t> calls() const { return {calls_.data(), depth_}; }

 private:
  void capture();

  std::array<std::uintptr_t, kDeepest> calls_;
  std::size_t depth_ = 0;
};

}  // namespace dragnet::native
