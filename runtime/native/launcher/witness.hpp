// A signal does not say whether it was sent to the launcher alone, or to the program as well. A
// second child stands in for the program: what reaches it through the process group, the service's
// cgroup or a match on the program's command line has reached the program too.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <span>

#include "posix/descriptor.hpp"

namespace dragnet::launcher {

class SignalWitness {
 public:
  // The signals must be blocked. The words are those of `argv` that precede the program's.
  SignalWitness(const sigset_t& signals, std::span<char*> launcher_words);
  ~SignalWitness();
  SignalWitness(const SignalWitness&) = delete;
  SignalWitness& operator=(const SignalWitness&) = delete;

  // False when in doubt: a signal that comes twice does less harm than one that is lost.
  bool also_got(const siginfo_t& signal);

 private:
  void dismiss();

  pid_t pid_ = -1;
  Descriptor socket_;
};

}  // namespace dragnet::launcher
