#include "runtime/native/session/options.hpp"

#include <fcntl.h>

#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <string_view>

#include "posix/descriptor.hpp"

namespace dragnet::native {
namespace {

template <class Number>
std::string spelt(Number number) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), number).ptr};
}

template <class Number>
std::optional<Number> number_from(const char* variable, Number least, Number most,
                                  std::vector<std::string>& complaints) {
  const char* const value = secure_getenv(variable);
  if (value == nullptr || *value == '\0') return std::nullopt;
  const std::string_view text = value;
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc{} && end == text.end() && number >= least && number <= most) return number;
  complaints.push_back(std::string(variable) + " was ignored: it is not a number from " +
                       spelt(least) + " to " + spelt(most) + ".");
  return std::nullopt;
}

std::vector<std::string> command_line() {
  const Descriptor file(open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC));
  std::string text(1 << 16, '\0');
  text.resize(std::max<ssize_t>(0, read(file.get(), text.data(), text.size())));
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size(); at += words.back().size() + 1) {
    words.emplace_back(text.c_str() + at);
  }
  if (words.empty()) words.emplace_back(program_invocation_name);
  return words;
}

}  // namespace

Options Options::of_this_process() {
  Options options;
  options.arguments = command_line();
  options.program = options.arguments[0].substr(options.arguments[0].rfind('/') + 1, 64);

  std::string folder(PATH_MAX, '\0');
  if (getcwd(folder.data(), folder.size()) != nullptr) options.folder = folder.c_str();
  options.folder += '/';
  if (const char* output = secure_getenv(variable::output); output != nullptr && *output != '\0') {
    options.output = *output == '/' ? output : options.folder + output;
  }

  auto& complaints = options.complaints;
  if (const auto seconds =
          number_from(variable::interval, kShortestInterval, kLongestInterval, complaints)) {
    options.interval.emplace(*seconds);
  }
  options.seed = number_from<std::uint64_t>(variable::seed, 0, UINT64_MAX, complaints);
  options.samples = number_from(variable::samples, kFewestSamples, kMostSamples, complaints)
                        .value_or(kDefaultSamples);
  options.launched_pid = number_from(variable::launched_pid, 1, INT_MAX, complaints);
  return options;
}

}  // namespace dragnet::native
