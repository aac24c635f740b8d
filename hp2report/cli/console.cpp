#include "hp2report/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "hp2report/base/text.hpp"
#include "hp2report/write/output.hpp"

namespace dragnet::report {
namespace {

using namespace std::chrono_literals;

constexpr const char* kClearLine = "\r\x1b[K";

bool understands_escapes(int descriptor) {
  const char* kind = std::getenv("TERM");
  return ::isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

Terminal standard_terminal() {
  Terminal terminal;
  const char* no_colour = std::getenv("NO_COLOR");
  terminal.colour =
      understands_escapes(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
  if (winsize size{}; ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.columns = std::clamp<std::size_t>(size.ws_col, 60, 140);
    terminal.rows = size.ws_row;
  }
  return terminal;
}

void print(std::string_view text) {
  Output out("-", {});
  out.write(text);
  out.commit();
}

void complain(std::string_view message) {
  std::fprintf(stderr, "hp2report: %s\n", printable(message).c_str());
}

void warn(std::string_view path, std::string_view message) {
  complain(fmt::format("warning: {}: {}", path, message));
}

ProgressLine::ProgressLine(std::string_view path)
    : name_(keep_end(printable(path), 30)),
      due_(std::chrono::steady_clock::now() + 400ms),
      enabled_(understands_escapes(STDERR_FILENO)) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs(kClearLine, stderr);
}

void ProgressLine::update(std::uint64_t done, std::uint64_t total) {
  if (!enabled_ || std::chrono::steady_clock::now() < due_) return;
  due_ = std::chrono::steady_clock::now() + 100ms;
  shown_ = true;
  const auto bytes = static_cast<double>(done);
  const std::string share =
      total >= done ? fmt::format(" ({})", show_share(bytes / static_cast<double>(total))) : "";
  std::fprintf(stderr, "%sReading %s: %s%s", kClearLine, name_.c_str(), show_bytes(bytes).c_str(),
               share.c_str());
}

}  // namespace dragnet::report
