#include "profiler/output/file_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace dragnet::profiler {

std::error_code write_all(int descriptor, std::string_view bytes) noexcept {
  const int program_errno = errno;
  sigset_t fatal;
  sigset_t previous;
  sigemptyset(&fatal);
  sigaddset(&fatal, SIGPIPE);
  sigaddset(&fatal, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &fatal, &previous);

  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  if (error == EPIPE || error == EFBIG) {
    const timespec at_once{};
    sigtimedwait(&fatal, nullptr, &at_once);
  }

  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  errno = program_errno;
  return {error, std::generic_category()};
}

std::unique_ptr<FileWriter> FileWriter::create(const std::string& path, Stay stay) {
  return std::make_unique<FileWriter>(
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), stay);
}

std::unique_ptr<FileWriter> FileWriter::temporary() {
  const char* folder = secure_getenv("TMPDIR");
  std::string name = std::string(folder != nullptr ? folder : "/tmp") + "/dragnet-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return std::make_unique<FileWriter>(descriptor);
}

FileWriter::FileWriter(int descriptor, Stay stay) : descriptor_(descriptor) {
  if (descriptor < 0) {
    open_error_ = {errno, std::generic_category()};
    return;
  }
  // Out of the way, so that the program's own files get the numbers that they would have had.
  const int high = stay == Stay::lasting ? fcntl(descriptor, F_DUPFD_CLOEXEC, 200) : -1;
  if (high >= 0) {
    close(descriptor);
    descriptor_ = high;
  }
  struct stat file {};
  fstat(descriptor_, &file);
  device_ = file.st_dev;
  inode_ = file.st_ino;
}

FileWriter::~FileWriter() {
  if (still_ours()) close(descriptor_);
}

std::error_code FileWriter::write(std::string_view bytes) noexcept {
  if (open_error_) return open_error_;
  if (!still_ours()) return std::make_error_code(std::errc::bad_file_descriptor);
  return write_all(descriptor_, bytes);
}

// A program that closes every descriptor may since have been given this number for its own data.
bool FileWriter::still_ours() const {
  struct stat file {};
  return descriptor_ >= 0 && fstat(descriptor_, &file) == 0 && file.st_dev == device_ &&
         file.st_ino == inode_;
}

}  // namespace dragnet::profiler
