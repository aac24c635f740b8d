#include "hp2report/write/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "hp2report/base/refusal.hpp"

namespace dragnet::report {
namespace {

std::atomic<const char*> unfinished_file = nullptr;

bool is_same_file(const struct stat& target, const std::string& input) {
  struct stat status {};
  const int result = input == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(input.c_str(), &status);
  return result == 0 && status.st_dev == target.st_dev && status.st_ino == target.st_ino;
}

mode_t default_mode() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return 0666 & ~mask;
}

}  // namespace

Output::Output(std::string path, const std::vector<std::string>& inputs) : path_(std::move(path)) {
  if (path_ == "-" || path_ == "/dev/stdout") {
    path_ = "standard output";
    file_ = Descriptor(::dup(STDOUT_FILENO));
    return;
  }
  struct stat status {};
  const bool exists = ::stat(path_.c_str(), &status) == 0;
  for (const std::string& input : inputs) {
    if (exists && is_same_file(status, input))
      throw Refusal("will not write {}: it is an input", path_);
  }
  if (exists && !S_ISREG(status.st_mode)) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_.is_open()) fail();
    return;
  }
  if (exists && ::access(path_.c_str(), W_OK) != 0) fail();
  const std::filesystem::path target =
      exists ? std::filesystem::canonical(path_) : std::filesystem::path(path_);
  target_ = target;
  temporary_ = target.parent_path() / ".hp2report-XXXXXX";
  file_ = Descriptor(::mkostemp(temporary_.data(), O_CLOEXEC));
  if (!file_.is_open()) fail();
  unfinished_file = temporary_.c_str();
  ::fchmod(file_.get(), exists ? status.st_mode & 0777 : default_mode());
}

Output::~Output() {
  if (temporary_.empty()) return;
  unfinished_file = nullptr;
  ::unlink(temporary_.c_str());
}

void Output::remove_unfinished() {
  if (const char* path = unfinished_file) ::unlink(path);
}

void Output::flush() {
  if (!file_.write_all({buffer_.data(), buffer_.size()})) fail();
  buffer_.clear();
}

void Output::commit() {
  flush();
  if (::close(file_.release()) != 0) fail();
  if (temporary_.empty()) return;
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  unfinished_file = nullptr;
  temporary_.clear();
}

void Output::fail() const { throw Refusal("cannot write {}: {}", path_, std::strerror(errno)); }

}  // namespace dragnet::report
