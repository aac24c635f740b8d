#include "runtime/native/launcher/witness.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace dragnet::launcher {
namespace {

// For an answer, and for the question about a signal, which is then forgotten.
constexpr int kPatienceMs = 1000;
// For a sender that signals processes one by one, as systemd and pkill do, to reach the witness.
constexpr int kGraceMs = 50;

struct Sending {
  int signal;
  pid_t sender;

  bool operator==(const Sending&) const = default;
};

class Testimony {
 public:
  explicit Testimony(const sigset_t& signals) : arrivals_(signalfd(-1, &signals, SFD_NONBLOCK)) {}

  [[noreturn]] void serve(int socket) {
    for (;;) {
      pollfd ready[] = {{socket, POLLIN, 0}, {arrivals_.get(), POLLIN, 0}};
      if (poll(ready, 2, seen_.empty() ? -1 : kPatienceMs) == 0) seen_.clear();
      note_arrivals();
      if (ready[0].revents == 0) continue;
      Sending asked{};
      if (recv(socket, &asked, sizeof asked, 0) <= 0) _exit(0);
      const bool got = take(asked) || take_late(asked);
      send(socket, &got, sizeof got, MSG_NOSIGNAL);
    }
  }

 private:
  void note_arrivals() {
    for (signalfd_siginfo next{}; read(arrivals_.get(), &next, sizeof next) > 0;) {
      seen_.push_back({static_cast<int>(next.ssi_signo), static_cast<pid_t>(next.ssi_pid)});
    }
  }

  // The kernel signals a group's newest member first, so such a signal is here before the question.
  bool take(const Sending& asked) {
    const auto match = std::ranges::find(seen_, asked);
    if (match == seen_.end()) return false;
    seen_.erase(match);
    return true;
  }

  // A sender that keeps signalling the launcher alone is held up only the first time.
  bool take_late(const Sending& asked) {
    if (asked == last_alone_) return false;
    pollfd arrival{arrivals_.get(), POLLIN, 0};
    if (poll(&arrival, 1, kGraceMs) > 0) note_arrivals();
    if (take(asked)) return true;
    last_alone_ = asked;
    return false;
  }

  Descriptor arrivals_;
  std::vector<Sending> seen_;
  Sending last_alone_{};
};

// `pkill -f` then finds the witness by the program's words, and not by the launcher's.
void take_own_title(std::span<char*> launcher_words) {
  std::string_view title = "witness";
  for (char* word : launcher_words) {
    const std::size_t length = std::strlen(word);
    std::memset(word, ' ', length);
    std::exchange(title, {}).copy(word, length);
  }
  prctl(PR_SET_NAME, "signal-witness");
}

}  // namespace

SignalWitness::SignalWitness(const sigset_t& signals, std::span<char*> launcher_words) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return;
  socket_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  pid_ = fork();
  if (pid_ == 0) {
    take_own_title(launcher_words);
    socket_ = Descriptor();
    close(STDERR_FILENO);
    Testimony(signals).serve(far_end.get());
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
