// A signal does not say whether it was sent to one process or to its whole group. A second process
// in the group, which nobody would signal by name or pid, gets only those of the second kind.
#pragma once

#include <sys/types.h>

#include <csignal>

#include "posix/descriptor.hpp"

namespace dragnet::launcher {

class SignalWitness {
 public:
  // The signals must be blocked. The witness erases its copy of `argv`, so that pkill misses it.
  SignalWitness(const sigset_t& signals, char** argv);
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
