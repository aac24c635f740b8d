#include "runtime/native/launcher/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "hp2report/base/refusal.hpp"
#include "runtime/native/launcher/witness.hpp"

namespace dragnet::launcher {
namespace {

std::vector<char*> as_argv(const std::vector<std::string>& command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

// Job control stops and continues the whole group, the launcher included.
sigset_t signals_to_pass_on() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, signal);
  return signals;
}

void give_up_descriptors() {
  close_range(STDERR_FILENO + 1, ~0U, 0);
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  // Standard error too, if the launcher was started without one.
  int filler = 0;
  while ((filler = open("/dev/null", O_RDWR)) >= 0 && filler <= STDERR_FILENO) {
  }
  close(filler);
}

int wait_passing_on(const sigset_t& signals, pid_t child, std::span<char*> launcher_words) {
  SignalWitness witness(signals, launcher_words);
  for (;;) {
    if (int status = 0; waitpid(child, &status, WNOHANG | WUNTRACED) == child) {
      if (!WIFSTOPPED(status)) return status;
      // A program that suspends itself expects the shell to notice.
      if (WSTOPSIG(status) == SIGTSTP) raise(SIGTSTP);
    }
    siginfo_t signal{};
    if (sigwaitinfo(&signals, &signal) < 0) continue;
    // What the terminal sends has reached the program already, but for a hang-up to the leader of
    // a session. What the program sends is meant for its group or for whoever started it.
    const bool is_from_process = signal.si_code <= 0 && signal.si_pid != child;
    const bool is_for_leader = signal.si_signo == SIGHUP && getsid(0) == getpid();
    if (signal.si_code == SI_USER && is_from_process && witness.also_got(signal) &&
        getpgid(child) == getpgrp()) {
      continue;
    }
    if (signal.si_code == SI_QUEUE && is_from_process) {
      sigqueue(child, signal.si_signo, signal.si_value);
    } else if (is_from_process || signal.si_signo == SIGALRM ||
               (is_for_leader && signal.si_code == SI_KERNEL)) {
      kill(child, signal.si_signo);
    }
  }
}

}  // namespace

Ending run_program(const std::vector<std::string>& command, std::span<char*> launcher_words,
                   const std::function<void()>& prepare) {
  const sigset_t signals = signals_to_pass_on();
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &signals, &mask);
  const sighandler_t on_child = std::signal(SIGCHLD, SIG_DFL);
  const pid_t launcher = getpid();
  int exec_report[2];
  Ending ending;
  if (pipe2(exec_report, O_CLOEXEC) != 0 || (ending.pid = fork()) < 0) {
    throw report::Refusal("cannot start a process: {}", std::strerror(errno));
  }

  if (ending.pid == 0) {
    // SIGKILL cannot be passed on in any other way.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != launcher) raise(SIGKILL);
    prepare();
    std::signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    execvp(command[0].c_str(), as_argv(command).data());
    const int error = errno;
    [[maybe_unused]] const ssize_t told = write(exec_report[1], &error, sizeof error);
    _exit(error == ENOENT ? 127 : 126);
  }

  close(exec_report[1]);
  [[maybe_unused]] const ssize_t heard = read(exec_report[0], &ending.exec_error, sizeof(int));
  give_up_descriptors();
  ending.status = wait_passing_on(signals, ending.pid, launcher_words);

  // Signals that were meant for the program must not cost the summary. Later ones may.
  for (const timespec at_once{}; sigtimedwait(&signals, nullptr, &at_once) > 0;) {
  }
  sigaddset(&mask, SIGPIPE);
  sigaddset(&mask, SIGXFSZ);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  return ending;
}

void run_tool(const std::vector<std::string>& command) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t tool = 0;
  const int error =
      posix_spawn(&tool, command[0].c_str(), &actions, nullptr, as_argv(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw report::Refusal("cannot run {}: {}", command[0], std::strerror(error));
  waitpid(tool, nullptr, 0);
}

void end_like(const Ending& ending) {
  if (WIFEXITED(ending.status)) _exit(WEXITSTATUS(ending.status));
  const int signal = WTERMSIG(ending.status);
  prctl(PR_SET_DUMPABLE, 0);  // a second core dump could replace the program's
  std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  raise(signal);
  _exit(128 + signal);
}

}  // namespace dragnet::launcher
