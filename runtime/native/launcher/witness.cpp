#include "runtime/native/launcher/witness.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace dragnet::launcher {
namespace {

// For an answer, and for the question about a signal, which is then forgotten.
constexpr int kPatienceMs = 1000;

struct Sending {
  int signal;
  pid_t sender;

  bool operator==(const Sending&) const = default;
};

// The kernel signals a group's newest member first, so the witness has a signal before it is asked.
[[noreturn]] void testify(const sigset_t& signals, int socket) {
  const int arrivals = signalfd(-1, &signals, SFD_NONBLOCK);
  std::vector<Sending> seen;
  for (;;) {
    pollfd ready[] = {{socket, POLLIN, 0}, {arrivals, POLLIN, 0}};
    if (poll(ready, 2, seen.empty() ? -1 : kPatienceMs) == 0) seen.clear();
    for (signalfd_siginfo next{}; read(arrivals, &next, sizeof next) > 0;) {
      seen.push_back({static_cast<int>(next.ssi_signo), static_cast<pid_t>(next.ssi_pid)});
    }
    if (ready[0].revents == 0) continue;
    Sending asked{};
    if (recv(socket, &asked, sizeof asked, 0) <= 0) _exit(0);
    const auto match = std::ranges::find(seen, asked);
    const bool got = match != seen.end();
    if (got) seen.erase(match);
    send(socket, &got, sizeof got, MSG_NOSIGNAL);
  }
}

}  // namespace

SignalWitness::SignalWitness(const sigset_t& signals, char** argv) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return;
  socket_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  pid_ = fork();
  if (pid_ == 0) {
    prctl(PR_SET_NAME, "signal-witness");
    for (; *argv != nullptr; ++argv) std::memset(*argv, 0, std::strlen(*argv));
    socket_ = Descriptor();
    close(STDERR_FILENO);
    testify(signals, far_end.get());
  }
}

SignalWitness::~SignalWitness() { dismiss(); }

bool SignalWitness::also_got(const siginfo_t& signal) {
  const Sending asked{signal.si_signo, signal.si_pid};
  pollfd answer{socket_.get(), POLLIN, 0};
  bool got = false;
  if (send(socket_.get(), &asked, sizeof asked, MSG_NOSIGNAL) < 0 ||
      poll(&answer, 1, kPatienceMs) <= 0 || recv(socket_.get(), &got, sizeof got, 0) <= 0) {
    dismiss();
  }
  return got;
}

void SignalWitness::dismiss() {
  socket_ = Descriptor();
  if (pid_ < 0) return;
  kill(pid_, SIGKILL);
  waitpid(std::exchange(pid_, -1), nullptr, 0);
}

}  // namespace dragnet::launcher
