// A context is a light thread: a stack that a capability can leave and come back to. It stays on
// the capability that started it, so thread-local state stays valid across a suspension.
#pragma once

#include <functional>

#include "runtime/eval/stack_chunks.hpp"
#include "runtime/threads/capability.hpp"

namespace dragnet::runtime {

// The numbers of the eventlog's stop event.
enum class StopReason : std::uint16_t {
  yielded = 3,
  finished = 5,
  foreign_call = 6,
  on_future = 7,
  on_thunk = 8,
};

struct Context {
  // The body of `run` or `attached` gets a deep stack, and a context for sparks a light one.
  Context(StackKind kind, std::function<void()> work);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // From the scheduler: runs it until it suspends or finishes.
  void resume();
  // From the context itself.
  void suspend(StopReason reason);

  // For a stopped world.
  [[nodiscard]] const Frame* top_frame() const;
  static Context* find(std::uint32_t id);

  const std::uint32_t id;
  Capability& capability = this_capability();
  const bool is_root;
  bool finished = false;
  bool deadlocked = false;  // why it was woken

  StackChunk first_chunk;
  StackChunk* chunk = &first_chunk;

 private:
  // The C++ runtime's list of exceptions being handled, which it keeps for each thread.
  struct Exceptions {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  static Fiber& begin(void* self);
  void swap_thread_state();

  std::function<void()> work_;
  Frame* frame_ = nullptr;
  StackId stack_ = profiler::builtin::main;
  Exceptions exceptions_;
  StopReason stopped_ = StopReason::finished;
};

Context& this_context();

}  // namespace dragnet::runtime
