// The capabilities, and the rendezvous at which they all stand still.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "runtime/threads/capability.hpp"

namespace dragnet::runtime {

// What other threads want of the next poll.
namespace request {
inline constexpr unsigned stop = 1;
inline constexpr unsigned census = 2;
}  // namespace request
inline constinit std::atomic<unsigned> requests = 0;

struct World {
  std::mutex mutex;
  std::condition_variable changed;
  // It grows only under the mutex, by a running thread. Those of -N come first.
  std::deque<Capability> capabilities;
  unsigned running = 0;
  bool stopping = false;
  bool exiting = false;  // workers that stop now stay stopped
};

inline World& world() { return forever<World>(); }

// Makes a capability that has no thread yet. The caller is running, or is the only thread.
Capability& add_capability(Role role);
// Gives this thread the capability, or else a guest's.
void attach_thread(Capability* capability);
void detach_thread();

// Between these the thread holds up no rendezvous, and must not touch the heap.
void leave_world();
void enter_world();

// Sends every running capability to its next poll. Returns false if none is running.
bool interrupt_capabilities(unsigned request);
// Sets this thread's limits and era afresh. See Note [Polling] in dragnet/detail/hot.hpp.
void renew_hot_state();

// Brings the other capabilities to a stop, for as long as it lives. Any thread may make one.
//
// A thread that blocks without saying so never polls. Waiting for it without end would let the
// profiler deadlock a correct program, so everything that can do without is given a patience.
class WorldStop {
 public:
  static constexpr Time kUnlimited = std::chrono::hours(24 * 365);

  explicit WorldStop(Time patience);
  ~WorldStop();
  WorldStop(const WorldStop&) = delete;
  WorldStop& operator=(const WorldStop&) = delete;

  [[nodiscard]] bool complete() const { return complete_; }

 private:
  bool complete_ = false;
};

}  // namespace dragnet::runtime
