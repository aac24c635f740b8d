// Where a process's log goes. With the output run.eventlog:
//
//   run.eventlog                 the launched process, or under a bare LD_PRELOAD the first to
//   start run.sort.4711.eventlog       any other, by its name and pid run.sort.4711.2.eventlog when
//   that is taken, as after an exec
//
// With no output set, sort.4711.eventlog in the working folder. No log is ever overwritten. The
// writer holds a lock on its file, which tells others that the log is still growing.
#pragma once

#include <string>

#include "posix/descriptor.hpp"
#include "runtime/native/session/options.hpp"

namespace dragnet::native {

struct LogFile {
  std::string path;
  Descriptor file;  // with errno set, if it is not open
};

LogFile create_log(const Options& options, bool was_forked);
Descriptor reopen_log(const std::string& path);

}  // namespace dragnet::native
