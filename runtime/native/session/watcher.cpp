#include "runtime/native/session/watcher.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "profiler/output/file_writer.hpp"
#include "runtime/native/session/thread_state.hpp"

namespace dragnet::native {
namespace {

using namespace std::chrono_literals;

// An era lasts at least this many times as long as its scan kept the thread busy.
constexpr int kRestWhenAsked = 3;
constexpr int kRestOnSpareProcessor = 12;
constexpr int kRestOnBusyProcessors = 30;

bool wait_until(sem_t& semaphore, Clock::time_point deadline) {
  const std::chrono::nanoseconds time = deadline.time_since_epoch();
  const timespec until{time / 1s, (time % 1s).count()};
  while (sem_clockwait(&semaphore, CLOCK_MONOTONIC, &until) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

std::chrono::nanoseconds processor_time(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Whether the process has left half a processor idle since it was last asked.
class Load {
 public:
  bool leaves_room() {
    cpu_set_t allowed;
    const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    const auto now = Clock::now();
    const auto used = processor_time(CLOCK_PROCESS_CPUTIME_ID);
    return used - std::exchange(used_, used) < (count - 0.5) * (now - std::exchange(asked_, now));
  }

 private:
  Clock::time_point asked_ = Clock::now();
  std::chrono::nanoseconds used_ = processor_time(CLOCK_PROCESS_CPUTIME_ID);
};

// Leaves the calling thread with a table of its own that holds only these two.
bool keep_only(int first, int second) {
  const int highest = std::max(first, second);
  if (close_range(highest + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0) return false;
  const int lowest = std::min(first, second);
  if (lowest > 0) close_range(0, lowest - 1, 0);
  if (lowest + 1 < highest) close_range(lowest + 1, highest - 1, 0);
  return true;
}

}  // namespace

int start_quiet_thread(pthread_t& thread, void* (*body)(void*), void* argument) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // The program's thread-local variables come out of the stack, and may not fit a small one.
  int error = EINVAL;
  for (std::size_t size = 256 << 10; error == EINVAL && size <= 1 << 30; size *= 8) {
    pthread_attr_setstacksize(&attributes, size);
    error = pthread_create(&thread, &attributes, body, argument);
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return error;
}

Watcher::Watcher(SampledHeap& heap, const Options& options)
    : heap_(heap), options_(options), scan_due_(began_ + interval()) {
  sem_init(&ordered_, 0, 0);
  sem_init(&answered_, 0, 0);
}

// Unless it was asked for, it grows with the run, so that a service's log stays small.
Clock::duration Watcher::interval() const {
  if (options_.interval) return duration_cast<Clock::duration>(*options_.interval);
  return std::clamp<Clock::duration>((Clock::now() - began_) / 500, kDefaultInterval, 30s);
}

std::error_code Watcher::start(int log, int proc) {
  log_ = log;
  proc_ = proc;
  order_ = Order::go_on;
  const auto body = [](void* self) -> void* {
    static_cast<Watcher*>(self)->run();
    return nullptr;
  };
  if (const int error = start_quiet_thread(thread_, body, this); error != 0) {
    return {error, std::generic_category()};
  }
  while (sem_wait(&answered_) != 0) {
  }
  if (start_error_) join();
  return start_error_;
}

void Watcher::pause() {
  order_ = Order::pause;
  sem_post(&ordered_);
  join();
  // A thread that has been joined still counts as one for a moment.
  const Clock::time_point deadline = Clock::now() + 1s;
  while (tgkill(getpid(), thread_id_, 0) == 0 && Clock::now() < deadline) sched_yield();
}

void Watcher::finish() {
  order_ = Order::finish;
  sem_post(&ordered_);
  wait_until(answered_, Clock::now() + 5s);
}

void Watcher::finish_here(int log, int proc) {
  log_ = log;
  heap_.scan(MemoryView(proc), true);
  write_log();
}

void Watcher::join() { pthread_join(thread_, nullptr); }

void Watcher::run() {
  this_thread.is_inside = true;
  thread_id_ = gettid();
  prctl(PR_SET_NAME, "dragnet");
  if (!keep_only(log_, proc_)) {
    start_error_ = {errno, std::generic_category()};
    sem_post(&answered_);
    return;
  }
  const MemoryView view(proc_);
  close(proc_);
  write_log();
  sem_post(&answered_);
  try {
    watch(view);
  } catch (const std::bad_alloc&) {
    // The thread must stay: were it the last to leave, exit would run without the program's files.
    write_error_ = std::make_error_code(std::errc::not_enough_memory);
    heap_.stop_recording();
    while (order_ == Order::go_on) sem_wait(&ordered_);
  }
  close(log_);
  if (order_ == Order::finish) sem_post(&answered_);
}

void Watcher::watch(const MemoryView& view) {
  for (Load load;;) {
    // Early ticks show the rise of a program that crashes at once.
    const Clock::time_point now = Clock::now();
    const Clock::duration tick =
        std::min(interval(), std::max<Clock::duration>(now - began_, 10ms));
    if (wait_until(ordered_, std::min(now + tick, scan_due_))) break;

    const Clock::time_point woke = Clock::now();
    if (woke < scan_due_) {
      heap_.tick(view);
    } else {
      const auto before = processor_time(CLOCK_THREAD_CPUTIME_ID);
      heap_.scan(view, false);
      const auto busy = processor_time(CLOCK_THREAD_CPUTIME_ID) - before;
      const int rest = options_.interval    ? kRestWhenAsked
                       : load.leaves_room() ? kRestOnSpareProcessor
                                            : kRestOnBusyProcessors;
      scan_due_ = woke + std::max<Clock::duration>(interval(), rest * busy);
    }
    write_log();
  }
  if (order_ == Order::finish) heap_.scan(view, true);
  write_log();
}

void Watcher::write_log() {
  const std::string bytes = heap_.take_output();
  if (write_error_ || bytes.empty()) return;
  write_error_ = profiler::write_all(log_, bytes);
  if (write_error_) heap_.stop_recording();
}

}  // namespace dragnet::native
