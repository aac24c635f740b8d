#include "runtime/native/pages/memory_view.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <iterator>
#include <string_view>

namespace dragnet::native {
namespace {

// Takes the first number off the text, with whatever separates it from the next.
std::uint64_t take_number(std::string_view& text, int base) {
  std::uint64_t number = 0;
  const char* const end = std::from_chars(text.begin(), text.end(), number, base).ptr;
  text.remove_prefix(std::min<std::size_t>(end - text.begin() + 1, text.size()));
  return number;
}

// Calls `visit(line)` until it returns false.
template <class Visit>
void each_line(int file, Visit visit) {
  // The kernel formats into one page. Asked for more, it walks a mapping whose text does not fit,
  // drops the text and walks the mapping again.
  constexpr std::size_t kReadSize = 3000;
  // Not on the stack, which at the start of a log is the program's and may be small.
  std::string storage(4 * kPageSize, '\0');
  char* const buffer = storage.data();
  std::size_t held = 0;
  if (lseek(file, 0, SEEK_SET) != 0) return;
  while (held + kReadSize <= storage.size()) {
    const ssize_t got = read(file, buffer + held, kReadSize);
    if (got <= 0) return;
    std::string_view text(buffer, held + got);
    for (std::size_t end; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
      if (end > 0 && !visit(text.substr(0, end))) return;
    }
    held = text.size();
    std::memmove(buffer, text.data(), held);
  }
}

}  // namespace

// /proc/self goes blank when the main thread exits.
MemoryView::MemoryView(int proc)
    : smaps_(openat(proc, "thread-self/smaps", O_RDONLY | O_CLOEXEC)),
      statm_(openat(proc, "thread-self/statm", O_RDONLY | O_CLOEXEC)) {}

void MemoryView::look_at(std::span<Sighting> pages) const {
  if (pages.empty()) return;
  Address start = 0;
  Address end = 0;
  each_line(smaps_.get(), [&](std::string_view line) {
    constexpr std::string_view kField = "Referenced:";
    // A field's name is capitalised, and a mapping's address is in lower case.
    if (line[0] < 'A' || line[0] > 'Z') {
      start = take_number(line, 16);
      end = take_number(line, 16);
    } else if (line.starts_with(kField)) {
      for (; !pages.empty() && pages[0].page < end; pages = pages.subspan(1)) {
        if (pages[0].page < start) continue;
        pages[0].touched = !line.ends_with(" 0 kB");
        pages[0].isolated = end - start == kPageSize;
      }
    }
    return !pages.empty();
  });
}

// Cutting a mapping leaves the marks of its pages as they are.
void MemoryView::look_closer(std::span<Sighting> pages) const {
  const auto is_unclear = [](const Sighting& page) { return page.touched && !page.isolated; };
  std::vector<Sighting> unclear;
  std::ranges::copy_if(pages, std::back_inserter(unclear), is_unclear);
  isolate_again(unclear);
  look_at(unclear);
  auto answer = unclear.begin();
  for (Sighting& page : pages) {
    if (is_unclear(page)) page = *answer++;
  }
}

std::int64_t MemoryView::anonymous_bytes() const {
  std::int64_t pages = 0;
  each_line(statm_.get(), [&](std::string_view line) {
    take_number(line, 10);
    pages = static_cast<std::int64_t>(take_number(line, 10));
    pages -= static_cast<std::int64_t>(take_number(line, 10));
    return false;
  });
  return pages * static_cast<std::int64_t>(kPageSize);
}

std::optional<std::string> MemoryView::why_blind(Address page) const {
  if (!smaps_.is_open()) return "/proc/thread-self/smaps cannot be opened";
  for (const int advice : {MADV_COLD, MADV_POPULATE_WRITE}) {
    if (madvise(pointer_to(page), 0, advice) != 0) {
      return "madvise refuses MADV_COLD or MADV_POPULATE_WRITE, which came with Linux 5.14";
    }
  }
  const auto is_touched = [&] {
    Sighting sighting{page};
    look_at({&sighting, 1});
    return sighting.touched;
  };
  // A move to another processor can spoil one attempt.
  for (int attempt = 0; attempt < 3; ++attempt) {
    clear_run(page, 1);
    if (is_touched()) continue;
    [[maybe_unused]] const char byte = *static_cast<volatile char*>(pointer_to(page));
    if (is_touched()) return std::nullopt;
  }
  return "this kernel does not report page touches in /proc/thread-self/smaps";
}

}  // namespace dragnet::native
