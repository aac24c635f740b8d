#include "runtime/profile/timer.hpp"

#include <semaphore.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "runtime/profile/census.hpp"
#include "runtime/profile/ending.hpp"
#include "runtime/threads/own_thread.hpp"

namespace dragnet::runtime {
namespace {

using namespace std::chrono_literals;

// A marker is in the file within this time, even when no census comes.
constexpr Time kFlushInterval = 100ms;

// A semaphore, because a signal handler may post one.
sem_t alarm_bell;
constinit std::atomic<pid_t> timed_process = 0;
constinit std::atomic<int> fatal_signal = 0;

struct Ticks {
  std::vector<std::uint64_t> by_stack;
  std::uint64_t taken = 0;
};

void die_by(int number) {
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
}

void on_fatal_signal(int number) {
  // A second signal means now, and a forked child has no profile to complete.
  if (timed_process != getpid() || fatal_signal.exchange(number) != 0) return die_by(number);
  const int program_errno = errno;
  sem_post(&alarm_bell);
  errno = program_errno;
}

// Only where the signal would end the program anyway.
void catch_fatal_signals() {
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_fatal_signal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

// The race is the point: this is a sample of what the thread is doing.
[[gnu::no_sanitize_thread]] StackId sampled_stack(const Hot& state) {
  return static_cast<const volatile StackId&>(state.stack);
}

Time processor_time(clockid_t clock) {
  timespec used{};
  clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + Time(used.tv_nsec);
}

struct TickSample {
  std::uint16_t capability;
  StackId stack;
  std::int64_t busy;  // ticks
};

// A stack is charged only for time on a processor, so that a loaded machine, a blocking call or
// SIGSTOP does not make whatever was running look slow.
TickSample sample(Capability& capability, std::int64_t due) {
  const Time tick = flags().settings.tick;
  const std::int64_t unpaid = (processor_time(capability.clock) - capability.ticked) / tick;
  capability.ticked += unpaid * tick;
  if (!capability.running) return {capability.number, profiler::builtin::idle, 0};
  // A guest's clock has also counted what its thread did before it attached.
  return {capability.number, sampled_stack(*capability.hot),
          std::clamp<std::int64_t>(unpaid, 0, due + 1)};
}

void take_ticks(std::int64_t due) {
  std::vector<TickSample> samples;
  {
    const std::lock_guard lock(world().mutex);
    for (Capability& capability : world().capabilities) {
      if (capability.has_thread()) samples.push_back(sample(capability, due));
    }
  }
  if (!ticking) return;
  const LockedProfiler profiler;
  auto& ticks = forever<Ticks>();
  ticks.by_stack.resize(profiler->catalogue().stacks.nodes().size());
  ticks.taken += due;
  for (const auto& [capability, stack, busy] : samples) {
    ticks.by_stack[stack] += busy;
    ticks.by_stack[profiler::builtin::idle] += std::max<std::int64_t>(0, due - busy);
    profiler::Eventlog* const log = profiler->log();
    for (std::int64_t i = 0; log != nullptr && i < busy; ++i) {
      log->put_tick(now(), capability, ticks.taken, stack);
    }
  }
}

void ask_for_census() {
  if (census_under_way) return;
  if (!interrupt_capabilities(request::census)) take_census_if_due();
}

void sleep_for(Time pause) {
  const auto until = std::chrono::steady_clock::now().time_since_epoch() + pause;
  const timespec deadline{until / 1s, (until % 1s).count()};
  sem_clockwait(&alarm_bell, CLOCK_MONOTONIC, &deadline);
}

void keep_time() {
  prctl(PR_SET_TIMERSLACK, 1000);
  const Time tick = flags().settings.tick;
  Time next_tick = now() + tick;
  Time next_flush = now() + kFlushInterval;
  for (;;) {
    if (fatal_signal != 0) complete_profile();
    const Time time = now();
    Time wake = next_flush;

    if (tick != Time{}) {
      const std::int64_t due = time < next_tick ? 0 : (time - next_tick) / tick + 1;
      if (due != 0) take_ticks(due);
      next_tick += due * tick;
      wake = std::min(wake, next_tick);
    }

    if (automatic_censuses && flags().census_bytes == 0) {
      Time due = next_timed_census;
      if (time >= due) {
        ask_for_census();
        // The answer will put the next one a little more than a pause from now.
        const Time pause = pause_between_censuses();
        due = now() + pause + pause / 16;
      }
      wake = std::min(wake, due);
    }

    if (time >= next_flush) {
      const LockedProfiler profiler;
      if (profiler::Eventlog* log = profiler->log()) log->flush();
      next_flush = time + kFlushInterval;
    }
    sleep_for(std::max(wake - now(), Time{}));
  }
}

}  // namespace

void start_timer() {
  pid_t none = 0;
  if (timed_process != 0 || !timed_process.compare_exchange_strong(none, getpid())) return;
  sem_init(&alarm_bell, 0, 0);
  start_own_thread("dragnet-timer", keep_time);
  catch_fatal_signals();
}

void wake_timer() {
  if (timed_process != 0) sem_post(&alarm_bell);
}

const std::vector<std::uint64_t>& ticks_so_far(const LockedProfiler&) {
  return forever<Ticks>().by_stack;
}

void die_if_signalled() {
  if (const int number = fatal_signal) die_by(number);
}

}  // namespace dragnet::runtime
