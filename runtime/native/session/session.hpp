// The profiler in one process, and how it follows that process through fork, exit and the rest.
// It is made at the first allocation and never destroyed.
#pragma once

#include <sys/stat.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "posix/descriptor.hpp"
#include "runtime/native/session/options.hpp"
#include "runtime/native/session/sampled_heap.hpp"
#include "runtime/native/session/thread_state.hpp"
#include "runtime/native/session/watcher.hpp"

namespace dragnet::native {

// Every call is made while an `Inside` is held.
class Session {
 public:
  // Null before libc is ready, and while another thread makes it.
  static Session* get() noexcept;
  // Also null in a child of vfork or a raw clone, which ran no fork handlers. Such a child may
  // share its parent's memory, or hold a copy of a lock that nobody will open.
  static Session* of_this_process() noexcept;

  SampledHeap& heap() { return heap_; }
  // Infinite once the log has ended.
  [[nodiscard]] double gap() const;
  std::uint64_t seed_for_thread();

  // From the library's constructor, which is the earliest that a thread may be started.
  void begin() noexcept;
  void start_log() noexcept;
  void start_log_if_worthwhile() noexcept;
  void finish() noexcept;

  // Some system calls refuse a process that has a second thread.
  class Pause {
   public:
    explicit Pause(Session& session);
    ~Pause();

   private:
    Session& session_;
    std::lock_guard<std::timed_mutex> lock_;
    Descriptor log_;
    Descriptor proc_;
  };

 private:
  enum class Stage { loading, waiting, logging, over };

  Session();
  void start_watcher(const Descriptor& log, const Descriptor& proc) noexcept;
  void fail(std::string_view what, std::error_code why) noexcept;
  static void before_fork();
  static void after_fork(bool in_child);
  static void after_main_thread(void*);

  const Options options_ = Options::of_this_process();
  SampledHeap heap_;
  pid_t pid_;
  std::uint64_t seed_;
  std::atomic<std::uint64_t> threads_ = 0;
  bool was_forked_ = false;
  pthread_key_t main_thread_key_{};
  struct stat standard_error_ {};

  std::timed_mutex stage_mutex_;  // taken before the heap's lock
  std::atomic<Stage> stage_ = Stage::loading;
  std::string log_path_;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace dragnet::native
