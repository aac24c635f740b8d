#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dragnet::test {

struct Outcome {
  int status = 0;  // the exit code, or 128 + the signal
  std::string out;
  std::string err;
};

// Runs a bash command line in `folder`, with the project's programs first on PATH.
Outcome shell(const std::string& command, const std::filesystem::path& folder = ".");

// One word for `shell`, whatever it holds.
std::string quote(std::string_view word);

// Whether `shell` can find the program.
bool installed(std::string_view program);

}  // namespace dragnet::test
