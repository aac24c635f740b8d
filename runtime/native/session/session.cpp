#include "runtime/native/session/session.hpp"

#include <fcntl.h>
#include <sys/random.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstring>
#include <limits>

#include "runtime/native/session/log_file.hpp"

namespace dragnet::native {
namespace {

using namespace std::chrono_literals;

constinit std::atomic<Session*> the_session = nullptr;
constinit std::atomic_flag session_is_begun;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool holds_fork_locks = false;

std::uint64_t fresh_entropy() {
  std::uint64_t bits = Clock::now().time_since_epoch().count();
  [[maybe_unused]] const ssize_t got = getrandom(&bits, sizeof bits, GRND_NONBLOCK);
  return bits;
}

Descriptor open_proc() { return Descriptor(open("/proc", O_PATH | O_DIRECTORY | O_CLOEXEC)); }

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

Session* Session::get() noexcept {
  Session* const session = the_session.load(std::memory_order_acquire);
  if (session != nullptr || environ == nullptr || session_is_begun.test_and_set()) return session;
  try {
    the_session = new Session;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  // As early as can be, so that these locks are the last to be taken before a fork: another
  // library's handler may wait for a thread that is allocating.
  pthread_atfork(
      before_fork, [] { after_fork(false); }, [] { after_fork(true); });
  return the_session;
}

Session* Session::of_this_process() noexcept {
  Session* const session = get();
  return session != nullptr && session->pid_ == getpid() ? session : nullptr;
}

Session::Session()
    : heap_(options_, Random(fresh_entropy())),
      pid_(getpid()),
      seed_(options_.seed ? *options_.seed : fresh_entropy()) {
  fstat(STDERR_FILENO, &standard_error_);
  pthread_key_create(&main_thread_key_, after_main_thread);
}

double Session::gap() const {
  return stage_ == Stage::over ? std::numeric_limits<double>::infinity() : heap_.gap();
}

std::uint64_t Session::seed_for_thread() {
  return Random(Random(seed_).next() + threads_++).next();
}

void Session::begin() noexcept {
  pthread_setspecific(main_thread_key_, this);
  stage_ = Stage::waiting;
  if (!options_.launched_pid || options_.launched_pid == pid_) start_log();
  start_log_if_worthwhile();
}

void Session::start_log_if_worthwhile() noexcept {
  if (heap_.allocated() >= kWorthALog) start_log();
}

void Session::start_log() noexcept {
  if (stage_ != Stage::waiting) return;
  const std::lock_guard lock(stage_mutex_);
  if (stage_ != Stage::waiting) return;
  try {
    const LogFile log = create_log(options_, was_forked_);
    const std::error_code error = last_error();
    log_path_ = log.path;
    if (!log.file.is_open()) return fail("cannot create ", error);
    const Descriptor proc = open_proc();
    heap_.start_recording(proc.get());
    watcher_ = std::make_unique<Watcher>(heap_, options_);
    start_watcher(log.file, proc);
  } catch (const std::bad_alloc&) {
    fail("cannot start ", std::make_error_code(std::errc::not_enough_memory));
  }
}

// A process can start no thread after unshare(CLONE_NEWPID), or at its limit of processes.
void Session::start_watcher(const Descriptor& log, const Descriptor& proc) noexcept {
  const std::error_code error = watcher_->start(log.get(), proc.get());
  stage_ = error ? Stage::over : Stage::logging;
  if (!error) return;
  try {
    heap_.notify("Profiling stopped early: its thread could not be started (" +
                 std::string(strerrordesc_np(error.value())) + ").");
    watcher_->finish_here(log.get(), proc.get());
  } catch (const std::bad_alloc&) {
    heap_.stop_recording();
  }
}

// Allocates nothing. Says nothing if the program has since put a file of its own at descriptor 2.
void Session::fail(std::string_view what, std::error_code why) noexcept {
  stage_ = Stage::over;
  struct stat now {};
  if (fstat(STDERR_FILENO, &now) != 0 || now.st_dev != standard_error_.st_dev ||
      now.st_ino != standard_error_.st_ino) {
    return;
  }
  const auto part = [](std::string_view text) {
    return iovec{const_cast<char*>(text.data()), text.size()};
  };
  const iovec parts[] = {part("dragnet: "),
                         part(what),
                         part(log_path_),
                         part(": "),
                         part(strerrordesc_np(why.value())),
                         part(". The program is not affected.\n")};
  [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, parts, std::size(parts));
}

void Session::finish() noexcept {
  const std::unique_lock lock(stage_mutex_, 5s);
  if (!lock || stage_.exchange(Stage::over) != Stage::logging) return;
  watcher_->finish();
  if (const std::error_code error = watcher_->write_error()) fail("could not finish ", error);
}

// The files are opened now, because the call may take away the right or the path to do so.
Session::Pause::Pause(Session& session) : session_(session), lock_(session.stage_mutex_) {
  if (session_.stage_ != Stage::logging) return;
  session_.watcher_->pause();
  log_ = reopen_log(session_.log_path_);
  if (!log_.is_open()) {
    session_.fail("cannot reopen ", last_error());
    session_.heap_.stop_recording();
  }
  proc_ = open_proc();
}

Session::Pause::~Pause() {
  if (log_.is_open()) session_.start_watcher(log_, proc_);
}

// A fork from a signal handler can come while this thread holds a lock. That child is left alone.
void Session::before_fork() {
  if (this_thread.is_inside) return;
  this_thread.is_inside = true;
  Session* const session = of_this_process();
  holds_fork_locks = this_thread.is_inside = session != nullptr;
  if (session == nullptr) return;
  session->stage_mutex_.lock();
  session->heap_.before_fork();
}

void Session::after_fork(bool in_child) {
  if (!std::exchange(holds_fork_locks, false)) return;
  Session& session = *the_session;
  session.heap_.after_fork(in_child);
  session.stage_mutex_.unlock();
  // Drawn in both, so that each child gets another seed.
  const std::uint64_t child_seed = session.seed_for_thread();
  if (in_child) {
    session.pid_ = getpid();
    session.seed_ = child_seed;
    session.was_forked_ = true;
    if (session.stage_ != Stage::loading) session.stage_ = Stage::waiting;
    this_thread.picker = {};
    pthread_setspecific(session.main_thread_key_, &session);
  }
  this_thread.is_inside = false;
}

// After pthread_exit in main, the process ends with its last thread, and the watcher would keep it
// alive for ever. A second thread waits to be alone with it, ends the log and leaves last. Unlike
// the watcher it shares the program's descriptors, which exit needs to flush the program's streams.
void Session::after_main_thread(void* self) {
  const auto wait_for_others = [](void* argument) -> void* {
    constexpr nlink_t kOnlyOurs = 2 + 3;  // ".", "..", the dead main thread, the watcher and this
    Session& session = *static_cast<Session*>(argument);
    this_thread.is_inside = true;
    for (struct stat tasks{}; stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > kOnlyOurs;) {
      usleep(20'000);
    }
    const bool has_watcher = session.stage_ == Stage::logging;
    session.finish();
    if (has_watcher) session.watcher_->join();
    return nullptr;
  };
  const Inside inside;
  Session& session = *static_cast<Session*>(self);
  if (pthread_t thread;
      session.pid_ == getpid() && start_quiet_thread(thread, wait_for_others, &session) != 0) {
    session.finish();
  }
}

}  // namespace dragnet::native
