// dragnet: runs a program with the library preloaded, names its logs and prints the summary.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"
#include "runtime/native/environment.hpp"
#include "runtime/native/launcher/child.hpp"
#include "runtime/native/launcher/command_line.hpp"
#include "runtime/native/launcher/inspect.hpp"
#include "runtime/native/launcher/logs.hpp"

namespace dragnet::launcher {
namespace {

namespace fs = std::filesystem;
using report::printable;
using report::Refusal;

// Unlike fmt::print, it does not throw when nobody is listening.
void print(const std::string& text) { std::fputs(text.c_str(), stderr); }
void say(std::string_view message) { print("dragnet: " + printable(message) + '\n'); }

fs::path own_folder() {
  std::error_code error;
  const fs::path self = fs::read_symlink("/proc/self/exe", error);
  if (!error) return self.parent_path();
  return fs::weakly_canonical(find_program(program_invocation_name).value_or("")).parent_path();
}

// As installed, or else as built.
fs::path find_library() {
  for (const char* folder : {DRAGNET_LIBRARY_FOLDER, "../lib"}) {
    fs::path library = (own_folder() / folder / DRAGNET_LIBRARY_NAME).lexically_normal();
    if (!fs::exists(library)) continue;
    if (library.string().find_first_of(":;") == std::string::npos) return library;
    throw Refusal("the loader cannot take {}, whose path has a colon", library.string());
  }
  throw Refusal("cannot find {} in {}", DRAGNET_LIBRARY_NAME,
                (own_folder() / DRAGNET_LIBRARY_FOLDER).lexically_normal().string());
}

void put_first(const char* variable, const std::string& entry) {
  const char* const rest = std::getenv(variable);
  setenv(variable, (rest != nullptr && *rest != '\0' ? entry + ':' + rest : entry).c_str(), 1);
}

void set_environment(const CommandLine& line, const fs::path& library) {
  namespace variable = native::variable;
  // LD_PRELOAD splits at spaces, and the search path does not.
  const bool has_space = library.string().find(' ') != std::string::npos;
  if (has_space) put_first("LD_LIBRARY_PATH", library.parent_path());
  put_first("LD_PRELOAD", has_space ? library.filename() : library);
  const auto set = [](const char* name, const auto& value) {
    setenv(name, fmt::format("{}", value).c_str(), 1);
  };
  set(variable::output, fs::absolute(line.output).string());
  set(variable::launched_pid, getpid());
  if (line.interval) set(variable::interval, *line.interval);
  if (line.seed) set(variable::seed, *line.seed);
  if (line.samples) set(variable::samples, *line.samples);
}

// The program's own, unless it only started the process that did the work.
const Log& log_to_summarise(const std::vector<Log>& logs) {
  const auto main = std::ranges::find_if(logs, &Log::is_main);
  const bool is_dwarfed =
      main == logs.end() || (logs[0].peak > native::kWorthALog && logs[0].peak > 4 * main->peak);
  return is_dwarfed ? logs[0] : *main;
}

void list_other_logs(const std::vector<Log>& logs, const Log& shown) {
  constexpr std::size_t kMostListed = 8;
  if (logs.size() == 1) return;
  print("\nOther processes of this run, by peak:\n");
  std::size_t listed = 0;
  for (const Log& log : logs) {
    if (&log == &shown || ++listed > kMostListed) continue;
    print(fmt::format("  {:>8}  {:<16} {}{}\n", report::show_bytes(static_cast<double>(log.peak)),
                      printable(log.program), printable(log.path),
                      log.is_growing ? " (still running)" : ""));
  }
  if (listed > kMostListed) print(fmt::format("  and {} more\n", listed - kMostListed));
}

void report_run(const CommandLine& line, const Ending& ending, const std::vector<Log>& logs,
                const std::optional<Obstacle>& obstacle) {
  if (obstacle) say(obstacle->explanation);
  if (logs.empty()) {
    if (!obstacle && !fs::exists(line.output)) say("the program ended before a log was begun.");
    return;
  }
  const Log& shown = log_to_summarise(logs);
  if (line.quiet || (obstacle && shown.peak < native::kWorthALog)) return;
  std::vector<std::string> command = {own_folder() / "hp2report", "--no-page"};
  command.insert(command.end(), line.report_options.begin(), line.report_options.end());
  command.push_back(shown.path.starts_with('-') ? "./" + shown.path : shown.path);
  print("\n");
  run_tool(command);
  if (shown.is_main && !shown.is_whole && WIFEXITED(ending.status)) {
    say("the log ends before the program did. Unless the log could not be written, the program "
        "became a daemon, left by a raw system call, or called exec on something that is static, "
        "setuid or given no LD_PRELOAD.");
  }
  list_other_logs(logs, shown);
}

[[noreturn]] void launch(const CommandLine& line, std::span<char*> words) {
  const std::optional<fs::path> program = find_program(line.command[0]);
  if (!program) {
    say(fmt::format("cannot run {}: no such program", line.command[0]));
    std::exit(127);
  }
  const fs::path library = find_library();
  const std::optional<Obstacle> obstacle = find_obstacle(*program);
  const RunLogs logs(line.output);
  const Ending ending =
      run_program(line.command, words.first(words.size() - line.command.size()), [&] {
        if (!obstacle || !obstacle->forbids_preload) set_environment(line, library);
      });
  try {
    const std::vector<Log> finished = logs.finish();
    if (ending.exec_error != 0) {
      throw Refusal("cannot run {}: {}", line.command[0], std::strerror(ending.exec_error));
    }
    report_run(line, ending, finished, obstacle);
  } catch (const std::exception& trouble) {
    say(trouble.what());
  }
  end_like(ending);
}

}  // namespace
}  // namespace dragnet::launcher

int main(int argc, char** argv) {
  using namespace dragnet::launcher;
  try {
    launch(parse_command_line(argc, argv), std::span(argv, argc));
  } catch (const std::exception& trouble) {
    say(trouble.what());
    return kOwnFailure;
  }
}
