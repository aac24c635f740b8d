#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace dragnet::runtime {

inline constinit std::atomic<unsigned> own_threads = 0;

// Starts a thread of the runtime's, which lasts as long as the program and takes no signal that is
// meant for it.
template <class Body>
void start_own_thread(const char* name, Body body) {
  sigset_t asynchronous;
  sigset_t previous;
  sigfillset(&asynchronous);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&asynchronous, fault);
  pthread_sigmask(SIG_BLOCK, &asynchronous, &previous);
  std::thread thread(std::move(body));
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  ++own_threads;
  pthread_setname_np(thread.native_handle(), name);
  thread.detach();
}

}  // namespace dragnet::runtime
