// Running on another stack, in a way that the sanitizers can follow.
#pragma once

#include <cstddef>
#include <span>

namespace dragnet::runtime {

// A place where execution has been left. A default one stands for the thread's own stack.
class Fiber {
 public:
  // Returns the fiber to go on with.
  using Body = Fiber& (*)(void* argument);

  Fiber() = default;
  Fiber(std::span<std::byte> stack, Body body, void* argument);
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Leaves this fiber, which is the running one, until another switches back.
  void switch_to(Fiber& next);

 private:
  friend struct FiberSwitch;

  void* resume_at_ = nullptr;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
  Body body_ = nullptr;
  void* argument_ = nullptr;
  [[maybe_unused]] void* race_detector_ = nullptr;
};

}  // namespace dragnet::runtime
