#include "profiler/output/text.hpp"

#include <unistd.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <ctime>

#include "profiler/output/file_writer.hpp"

namespace dragnet::profiler {

std::string_view cut_utf8(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return text;
  while (limit > 0 && (text[limit] & 0xC0) == 0x80) --limit;
  return text.substr(0, limit);
}

std::string log_text(std::string_view text, std::size_t limit) {
  std::string valid = utf8::replace_invalid(text);
  std::ranges::replace(valid, '\0', ' ');
  valid.resize(cut_utf8(valid, limit).size());
  return valid;
}

std::string report_date() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  char text[32];  // "Sat Jan  2 17:36:09 2027\n", whatever the locale
  std::string date = asctime_r(localtime_r(&now, &local), text);
  date.pop_back();
  return date.erase(16, 3);
}

void complain(std::string_view program, std::string_view message) {
  write_all(STDERR_FILENO, std::string(program) + ": " + std::string(message) + "\n");
}

}  // namespace dragnet::profiler
