#include "hp2report/read/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "hp2report/base/refusal.hpp"
#include "hp2report/read/decoders.hpp"
#include "posix/descriptor.hpp"

namespace dragnet::report {
namespace {

class FileSource : public Source {
 public:
  FileSource(const std::string& path, ProgressHook progress)
      : file_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)),
        progress_(std::move(progress)) {
    struct stat status {};
    if (!file_.is_open() || ::fstat(file_.get(), &status) != 0) {
      throw Refusal("cannot open it: {}", std::strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) throw Refusal("it is a directory; name a profile in it");
    if (S_ISREG(status.st_mode)) size_ = static_cast<std::uint64_t>(status.st_size);
    // A larger pipe wakes its writer less often.
    if (S_ISFIFO(status.st_mode)) ::fcntl(file_.get(), F_SETPIPE_SZ, 1 << 20);
  }

  std::size_t read(char* into, std::size_t room) override {
    const ssize_t got = ::read(file_.get(), into, room);
    // Only --follow catches a signal, and there it means "report what you have".
    if (got < 0) throw Damage(errno == EINTR ? "interrupted" : std::strerror(errno));
    done_ += static_cast<std::uint64_t>(got);
    if (progress_) progress_(done_, size_);
    return static_cast<std::size_t>(got);
  }

 private:
  Descriptor file_;
  ProgressHook progress_;
  std::uint64_t size_ = 0;
  std::uint64_t done_ = 0;
};

class MemorySource : public Source {
 public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}

  std::size_t read(char* into, std::size_t room) override {
    const std::size_t copied = rest_.copy(into, room);
    rest_.remove_prefix(copied);
    return copied;
  }

 private:
  std::string_view rest_;
};

}  // namespace

bool Input::refill(std::size_t bytes) {
  // Small enough to stay in the cache between the kernel's copy and the parser.
  constexpr std::size_t kReadSize = std::size_t{1} << 17;
  if (ended_) return false;
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  dropped_ += begin_;
  end_ -= std::exchange(begin_, 0);
  if (buffer_.size() < bytes + kReadSize)
    buffer_.resize(std::max(2 * bytes, kReadSize) + kReadSize);
  while (end_ < bytes && !ended_) {
    try {
      const std::size_t got = source_->read(&buffer_[end_], buffer_.size() - kPadding - end_);
      end_ += got;
      ended_ = got == 0;
    } catch (const Damage& damage) {
      trouble_ = damage.what();
      ended_ = true;
    }
  }
  std::fill_n(&buffer_[end_], kPadding, '\0');
  return end_ >= bytes;
}

Input open_input(const std::string& path, const ProgressHook& progress) {
  return decoded(Input(std::make_unique<FileSource>(path, progress)));
}

Input open_bytes(std::string_view bytes) {
  return decoded(Input(std::make_unique<MemorySource>(bytes)));
}

}  // namespace dragnet::report
