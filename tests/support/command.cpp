#include "tests/support/command.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/scratch.hpp"

namespace dragnet::test {

std::string quote(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

Outcome shell(const std::string& command, const std::filesystem::path& folder) {
  const Scratch streams;
  const std::string line = "cd " + quote(folder.native()) + " && PATH=" + quote(DRAGNET_BIN_DIR) +
                           ":$PATH exec bash -c " + quote(command) + " </dev/null >" +
                           quote(streams / "out") + " 2>" + quote(streams / "err");
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(streams / "out"), read_file(streams / "err")};
}

bool installed(std::string_view program) {
  return shell("command -v " + quote(program)).status == 0;
}

}  // namespace dragnet::test
