// The profiler's thread: it ends eras, and it alone writes the log.
//
// It has a descriptor table of its own. The program can neither see its files nor close them, and
// gets the numbers that it would have had. It keeps them through chroot and setuid.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <system_error>

#include "runtime/native/session/sampled_heap.hpp"

namespace dragnet::native {

// Runs `body(argument)` on a small stack with every signal blocked. Returns an errno value.
int start_quiet_thread(pthread_t& thread, void* (*body)(void*), void* argument);

class Watcher {
 public:
  Watcher(SampledHeap& heap, const Options& options);

  // Takes copies of the two descriptors, and has written what the log holds when it returns.
  // Also follows a `pause`.
  [[nodiscard]] std::error_code start(int log, int proc);
  // Returns once the thread has left the process.
  void pause();
  // Takes the last census and ends the log. It is safe in a signal handler, and gives up if the
  // thread seems stuck behind a lock that the interrupted code holds.
  void finish();
  // The same on the calling thread, for when `start` has failed.
  void finish_here(int log, int proc);
  // Follows `finish`.
  void join();

  [[nodiscard]] std::error_code write_error() const { return write_error_; }

 private:
  enum class Order { go_on, pause, finish };

  void run();
  void watch(const MemoryView& view);
  void write_log();
  [[nodiscard]] Clock::duration interval() const;

  SampledHeap& heap_;
  const Options& options_;
  const Clock::time_point began_ = Clock::now();
  Clock::time_point scan_due_;

  pthread_t thread_{};
  pid_t thread_id_ = 0;
  int log_ = -1;
  int proc_ = -1;
  std::error_code start_error_;
  std::error_code write_error_;
  std::atomic<Order> order_ = Order::go_on;
  sem_t ordered_{};
  sem_t answered_{};
};

}  // namespace dragnet::native
