// The stacks that contexts run on.
//
// Note [Stack chunks]
// ~~~~~~~~~~~~~~~~~~~
// Forcing a thunk compares the stack pointer with one limit. Past it, evaluation goes on in a new
// chunk, so its depth is bounded only by -K. Ordinary C++ calls make no such test, so below the
// limit each chunk has a reserve for them, and then a guard. Address space is all that this costs
// until it is used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/threads/fiber.hpp"

namespace dragnet::runtime {

enum class StackKind : std::uint8_t {
  root,   // the first chunk of `run` or `attached`
  light,  // the first chunk of a context for sparks, and any under a small -kc
  deep,   // any later chunk
};

class StackMemory {
 public:
  explicit StackMemory(StackKind kind);
  ~StackMemory();
  StackMemory(const StackMemory&) = delete;
  StackMemory& operator=(const StackMemory&) = delete;

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  StackKind kind_;
  std::span<std::byte> bytes_;
};

struct StackChunk {
  StackChunk(StackKind kind, std::size_t in_older_chunks, Fiber::Body body, void* argument);

  StackMemory memory;
  Fiber fiber;
  std::uintptr_t top;
  std::uintptr_t limit;  // where its room for evaluation ends, or -K does
  std::size_t older;     // bytes in use in the context's older chunks
};

// What `hot.stack_limit` is when nothing has spoiled it.
std::uintptr_t current_stack_limit();

}  // namespace dragnet::runtime
