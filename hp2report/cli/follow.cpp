#include "hp2report/cli/follow.hpp"

#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <thread>

#include "hp2report/base/refusal.hpp"
#include "hp2report/cli/console.hpp"
#include "hp2report/cli/load.hpp"

namespace dragnet::report {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

volatile std::sig_atomic_t interrupted = 0;

// The first Ctrl-C asks for the report; a second one ends the process.
void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

// -1 while there is no such file.
off_t size_of(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? status.st_size : -1;
}

bool can_grow(const std::string& path) {
  struct stat status {};
  return path != "-" && (::stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode));
}

template <class Done>
void wait_until(Done done) {
  while (interrupted == 0 && !done()) std::this_thread::sleep_for(20ms);
}

}  // namespace

Profile follow(const std::string& path, const Options& options,
               const std::function<void(const Profile&)>& interim) {
  // Less than this may be the start of a header, which cannot be read yet.
  constexpr off_t kHeaderBytes = 1 << 14;
  catch_interrupts();
  if (size_of(path) < 0 && can_grow(path))
    complain(fmt::format("waiting for {}; Ctrl-C stops", path));
  while (can_grow(path) && interrupted == 0) {
    const off_t size = size_of(path);
    const Clock::time_point start = Clock::now();
    const auto has_changed = [&] { return size_of(path) != size; };
    try {
      Profile profile = load_profile(path, options);
      // A .hp file has no end marker, and an empty census can come in mid-run.
      const Clock::time_point quiet = Clock::now() + (profile.format == FileFormat::hp ? 1s : 0s);
      if (profile.finished) wait_until([&] { return Clock::now() >= quiet || has_changed(); });
      if (profile.finished && !has_changed()) return profile;
      if (!profile.finished && !profile.may_go_on) return profile;
      interim(profile);
    } catch (const Refusal&) {
      if (size >= kHeaderBytes) throw;
    }
    // Reading takes a tenth of the time at most.
    const Clock::time_point next =
        start + std::max<Clock::duration>(500ms, 10 * (Clock::now() - start));
    wait_until([&] { return Clock::now() >= next && has_changed(); });
  }
  return load_profile(path, options);
}

}  // namespace dragnet::report
