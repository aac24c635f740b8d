#include "runtime/native/stacks/unwind.hpp"

#include <unwind.h>

#include "runtime/native/own_code.hpp"

namespace dragnet::native {

// The unwinder is this library's own copy of libgcc's. Nothing registers frames with that copy, so
// it finds them through _dl_find_object alone and never takes the loader's lock.
void CallStack::capture() {
  const auto step = [](_Unwind_Context* context, void* self) {
    CallStack& stack = *static_cast<CallStack*>(self);
    int was_interrupted = 0;
    const std::uintptr_t next = _Unwind_GetIPInfo(context, &was_interrupted);
    if (next == 0) return _URC_END_OF_STACK;
    if (!is_own_code(next)) stack.calls_[stack.depth_++] = was_interrupted != 0 ? next : next - 1;
    return stack.depth_ < kDeepest ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(step, this);
  if (depth_ == 0) calls_[depth_++] = 0;
}

}  // namespace dragnet::native
