// Any command line is either read or refused with a FlagError, and keeps its own arguments.
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "embed/host_flags.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace dragnet;
  const std::string text(data, data + size);
  std::vector<std::string> words =
      profiler::split_words("program +RTS " + text.substr(0, text.find('\0')));
  const std::vector<std::string> own =
      profiler::split_arguments({words.begin() + 1, words.end()}).program;
  std::vector<char*> argv;
  argv.reserve(words.size());
  for (std::string& word : words) argv.push_back(word.data());
  int argc = static_cast<int>(argv.size());

  try {
    const profiler::Flags flags = embed::read_host_flags(&argc, argv.data(), "-hi", size % 2 == 0);
    if (flags.settings.interval.count() < 0 || flags.census_bytes < 0 || flags.heap_limit < 0 ||
        flags.capabilities == 0 || flags.capabilities > profiler::kMaxCapabilities) {
      std::abort();
    }
  } catch (const profiler::FlagError& error) {
    if (*error.what() == '\0') std::abort();
  }
  if (own != std::vector<std::string>(argv.begin() + 1, argv.begin() + argc)) std::abort();
  return 0;
}
