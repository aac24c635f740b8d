// Runs the program so that, to whoever started the launcher, the two behave as one process.
#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace dragnet::launcher {

struct Ending {
  pid_t pid = 0;
  int status = 0;      // as waitpid gives it
  int exec_error = 0;  // an errno value if the program never started
};

// `prepare` runs in the child. The launcher gives up every descriptor but standard error, so that a
// pipe ends when the program closes it, and it passes on the signals that it is sent.
Ending run_program(const std::vector<std::string>& command, std::span<char*> launcher_words,
                   const std::function<void()>& prepare);

// Runs a tool with its output on standard error.
void run_tool(const std::vector<std::string>& command);

// Exits with the same status, or dies of the same signal.
[[noreturn]] void end_like(const Ending& ending);

}  // namespace dragnet::launcher
