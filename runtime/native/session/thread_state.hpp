#pragma once

#include <pthread.h>

#include <cerrno>

#include "runtime/native/sampling/byte_picker.hpp"

namespace dragnet::native {

// Trivial and initial-exec, since dynamic TLS allocates and frees come after thread destructors.
struct ThreadState {
  BytePicker picker;
  bool is_inside = false;  // the profiler is running on this thread
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local ThreadState this_thread;

// Held while the profiler runs on one of the program's threads. What libc allocates for it is not
// sampled, the thread cannot be cancelled, and errno comes back as it was.
class Inside {
 public:
  Inside() {
    this_thread.is_inside = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
  }
  ~Inside() {
    pthread_setcancelstate(cancel_state_, nullptr);
    this_thread.is_inside = false;
    errno = errno_;
  }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;

 private:
  int errno_ = errno;
  int cancel_state_ = 0;
};

}  // namespace dragnet::native
