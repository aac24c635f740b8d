// What the whole runtime shares: its flags and its profiler.
#pragma once

#include <atomic>
#include <mutex>
#include <string_view>

#include "dragnet/detail/heap.hpp"
#include "profiler/flags.hpp"
#include "profiler/profiler.hpp"

namespace dragnet::runtime {

using namespace detail;  // NOLINT: the runtime is the out-of-line half of that namespace
using format::Event;
using profiler::Time;

// The one T. It is never destroyed, because other threads run on while the program exits.
template <class T>
T& forever() {
  static T* const instance = new T;
  return *instance;
}

struct Process {
  explicit Process(const profiler::Flags& given) : flags(given), profiler(given.settings) {}

  const profiler::Flags flags;
  std::mutex profiler_mutex;  // never held while taking another lock
  profiler::Profiler profiler;
};

// Null until `run`.
inline constinit Process* process = nullptr;

inline const profiler::Flags& flags() { return process->flags; }
inline Time now() { return process->profiler.now(); }

class LockedProfiler {
 public:
  profiler::Profiler* operator->() const { return &process->profiler; }

  // The id that `intern` gives, or else 0 and the end of the profile.
  template <class Intern>
  std::uint32_t within_limits(Intern intern) const {
    try {
      return intern(process->profiler.catalogue());
    } catch (const profiler::LimitReached& limit) {
      process->profiler.give_up(limit.what());
      return 0;
    }
  }

 private:
  std::lock_guard<std::mutex> lock_{process->profiler_mutex};
};

// For a program that has broken one of the API's rules.
[[noreturn]] void misuse(std::string_view problem);
// Completes the logs, then ends the program from any thread or stack.
[[noreturn]] void end_program(int status, std::string_view message);

}  // namespace dragnet::runtime
