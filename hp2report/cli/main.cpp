#include <csignal>
#include <exception>
#include <new>

#include "hp2report/cli/commands.hpp"
#include "hp2report/cli/console.hpp"

namespace {

// Neither a signal nor a limit on file size may leave half a file behind.
void guard_output() {
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int fatal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto previous = std::signal(fatal, [](int signal) {
      dragnet::report::Output::remove_unfinished();
      std::signal(signal, SIG_DFL);
      std::raise(signal);
    });
    if (previous == SIG_IGN) std::signal(fatal, SIG_IGN);  // as under nohup
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace dragnet::report;
  guard_output();
  try {
    const std::optional<Options> options = parse_options(argc, argv);
    return options ? run_command(*options) : kReported;
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return kUnusable;
}
