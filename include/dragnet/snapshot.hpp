// Stack snapshots: clone a context's frames now, and decode them later.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dragnet/closure_type.hpp"
#include "dragnet/ipe.hpp"
#include "dragnet/ref.hpp"

namespace dragnet {

// A closure of any type, evaluated or not. It serves `where_from` and `closure_cast`.
struct AnyValue;
using AnyClosure = Lazy<AnyValue>;

// The caller vouches for the type.
template <class T>
Lazy<T> closure_cast(AnyClosure closure) {
  return detail::Raw::adopt<Lazy<T>>(detail::Raw::surrender(closure));
}

enum class UpdateKind : std::uint8_t {
  normal,
  black_hole,  // of a CAF
  marked,      // of a thunk that other capabilities can see
  elided,      // of a thunk that nothing else held, so there is no updatee
};

struct StackSlot {
  bool is_pointer = false;
  std::uint64_t word = 0;  // if it is not a pointer
  AnyClosure closure;      // if it is
};

struct StackFrame {
  ClosureType type = ClosureType::invalid;
  Provenance provenance;

  // The updatee of an update frame, the function of a function frame, or the handler of a catch
  // frame if that is a Fun.
  AnyClosure closure;
  UpdateKind update_kind = UpdateKind::normal;

  // Of return and function frames. In GHC's bitmaps a set bit is a non-pointer. A small one is a
  // word with the size in its low 6 bits; a large one is the size, then the bits.
  std::vector<StackSlot> slots;
  std::vector<std::uint64_t> bitmap;
  // GHC's number: 0 for a small bitmap, 1 for a large one, 3 to 28 for the fixed patterns.
  unsigned argument_pattern = 0;
};

// It keeps alive whatever its frames point to.
class StackSnapshot {
 public:
  // Copies the frames from `top` down.
  explicit StackSnapshot(const detail::Frame* top);

  // Innermost first, down to the stop frame.
  [[nodiscard]] std::vector<StackFrame> decode() const;
  // One line for each frame with a source location, with repeats folded.
  [[nodiscard]] std::string backtrace() const;

 private:
  friend std::optional<StackSnapshot> clone_stack(std::uint32_t context);

  struct Header {
    detail::InfoId info;
    UpdateKind update_kind;
  };
  std::vector<Header> frames_;
  std::vector<detail::Word> words_;   // the plain words of all frames, in order
  std::vector<AnyClosure> closures_;  // and their pointers
};

// The number that the eventlog gives this context.
std::uint32_t current_context();

StackSnapshot clone_stack();
// Waits for the context to poll if it is running. Nothing if it has finished.
std::optional<StackSnapshot> clone_stack(std::uint32_t context);

}  // namespace dragnet
