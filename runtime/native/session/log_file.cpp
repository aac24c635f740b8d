#include "runtime/native/session/log_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>

namespace dragnet::native {
namespace {

constexpr std::string_view kLogSuffix = ".eventlog";

Descriptor open_locked(const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | flags, 0666));
  if (file.is_open()) flock(file.get(), LOCK_EX | LOCK_NB);
  return file;
}

LogFile create_new(const std::string& path) { return {path, open_locked(path, O_CREAT | O_EXCL)}; }

LogFile create_numbered(const Options& options, const std::string& name) {
  std::string stem = options.output;
  if (stem.ends_with(kLogSuffix)) stem.resize(stem.size() - kLogSuffix.size());
  stem = (stem.empty() ? options.folder : stem + '.') + name + '.' + std::to_string(getpid());
  for (int number = 1;; ++number) {
    const std::string sequence = number == 1 ? "" : '.' + std::to_string(number);
    LogFile log = create_new(stem + sequence + std::string(kLogSuffix));
    if (log.file.is_open() || errno != EEXIST) return log;
  }
}

// The launcher has left the file empty, so whatever it holds is from before an exec.
LogFile take_over_output(const Options& options) {
  struct stat status {};
  if (lstat(options.output.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
      status.st_size > 0) {
    const LogFile earlier = create_numbered(options, "before-exec");
    if (earlier.file.is_open()) std::rename(options.output.c_str(), earlier.path.c_str());
  }
  return {options.output, open_locked(options.output, O_CREAT | O_TRUNC)};
}

}  // namespace

LogFile create_log(const Options& options, bool was_forked) {
  if (!options.output.empty()) {
    if (!was_forked && options.launched_pid == getpid()) return take_over_output(options);
    // No logs beside /dev/null or a pipe.
    if (struct stat status{};
        stat(options.output.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
      if (!S_ISDIR(status.st_mode)) return {"/dev/null", open_locked("/dev/null", 0)};
      errno = EISDIR;
      return {options.output, Descriptor()};
    }
    if (!was_forked && !options.launched_pid) {
      if (LogFile log = create_new(options.output); log.file.is_open() || errno != EEXIST)
        return log;
    }
  }
  return create_numbered(options, options.program);
}

Descriptor reopen_log(const std::string& path) { return open_locked(path, 0); }

}  // namespace dragnet::native
