// The start and end of a process, the calls that change what it may do, and dragnet/markers.h.
#include <dlfcn.h>
#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>

#include "runtime/native/hooks/allocate.hpp"
#include "runtime/native/session/session.hpp"

using namespace dragnet::native;

namespace {

// What the kernel refuses to a process that has a second thread.
constexpr int kUnsharedAlone = CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM;
constexpr int kEnteredAlone = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWTIME;

template <class Action>
void with_session(Action action) noexcept {
  if (this_thread.is_inside) return;
  const Inside inside;
  try {
    if (Session* const session = Session::of_this_process()) action(*session);
  } catch (const std::bad_alloc&) {
    // The program comes first.
  }
}

[[gnu::constructor]] void at_load() {
  with_session([](Session& session) { session.begin(); });
}

[[gnu::destructor]] void at_exit() {
  with_session([](Session& session) { session.finish(); });
}

// The call may take away the right to create a file, so a child's log starts now.
template <class Call>
int confine(bool must_be_alone, Call call) {
  std::optional<Session::Pause> pause;
  with_session([&](Session& session) {
    session.start_log();
    if (must_be_alone) pause.emplace(session);
  });
  if (!pause) return call();
  this_thread.is_inside = true;
  const int result = call();
  const Inside inside;
  pause.reset();
  return result;
}

template <class Function>
Function* libc_version_of(Function&, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// glibc changes ids in every thread, and aborts if only some succeed. That happens when one thread
// has asked to keep its capabilities.
bool keeps_capabilities() { return prctl(PR_GET_KEEPCAPS) == 1; }

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DRAGNET_CONFINING(name, must_be_alone, parameters, arguments)                      \
  DRAGNET_EXPORT int name parameters {                                                     \
    return confine(must_be_alone, [&] { return libc_version_of(name, #name) arguments; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

DRAGNET_EXPORT void _exit(int status) {
  at_exit();
  for (;;) syscall(SYS_exit_group, status);
}

DRAGNET_EXPORT void _Exit(int status) noexcept { _exit(status); }

DRAGNET_EXPORT void quick_exit(int status) noexcept {
  at_exit();
  libc_version_of(quick_exit, "quick_exit")(status);
  __builtin_unreachable();
}

// clang-format off
DRAGNET_CONFINING(unshare, (flags & kUnsharedAlone) != 0, (int flags) noexcept, (flags))
DRAGNET_CONFINING(setns, type == 0 || (type & kEnteredAlone) != 0, (int file, int type) noexcept,
                  (file, type))
DRAGNET_CONFINING(chroot, false, (const char* path) noexcept, (path))
DRAGNET_CONFINING(setuid, keeps_capabilities(), (uid_t id) noexcept, (id))
DRAGNET_CONFINING(setgid, keeps_capabilities(), (gid_t id) noexcept, (id))
DRAGNET_CONFINING(seteuid, keeps_capabilities(), (uid_t id) noexcept, (id))
DRAGNET_CONFINING(setegid, keeps_capabilities(), (gid_t id) noexcept, (id))
DRAGNET_CONFINING(setreuid, keeps_capabilities(), (uid_t r, uid_t e) noexcept, (r, e))
DRAGNET_CONFINING(setregid, keeps_capabilities(), (gid_t r, gid_t e) noexcept, (r, e))
DRAGNET_CONFINING(setresuid, keeps_capabilities(), (uid_t r, uid_t e, uid_t s) noexcept, (r, e, s))
DRAGNET_CONFINING(setresgid, keeps_capabilities(), (gid_t r, gid_t e, gid_t s) noexcept, (r, e, s))
DRAGNET_CONFINING(setgroups, keeps_capabilities(), (size_t n, const gid_t* ids) noexcept, (n, ids))
DRAGNET_CONFINING(initgroups, keeps_capabilities(), (const char* user, gid_t id), (user, id))
// clang-format on

DRAGNET_EXPORT void dragnet_preloaded_mark(const char* text, int begins_phase) noexcept {
  with_session([&](Session& session) {
    session.start_log();
    session.heap().mark(text);
    if (begins_phase != 0) session.heap().begin_phase(text);
  });
}

}  // extern "C"
