#include "runtime/native/launcher/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <filesystem>

#include "runtime/native/environment.hpp"

namespace dragnet::launcher {
namespace {

constexpr const char* kDescription =
    "Runs a native program and shows which of its memory was wasted: built too early (lag),\n"
    "kept too long (drag) or never used (void).";

constexpr const char* kExamples = R"(Examples:
  dragnet -- ./server --port 8080        profile it; Ctrl-C ends it and prints the summary
  dragnet -o run.eventlog -i 0.02 -- sort big.txt
  PYTHONMALLOC=malloc dragnet -- python3 app.py
  hp2report server.eventlog              the page and every other view, even while it runs

The exit status is the program's. See dragnet(1).)";

class Usage : public CLI::Formatter {
  std::string make_usage(const CLI::App*, std::string) const override {
    return "\nUsage: dragnet [OPTIONS] [--] PROGRAM [ARGUMENTS...]\n";
  }
};

}  // namespace

CommandLine parse_command_line(int argc, char** argv) {
  using namespace native;
  CommandLine line;
  std::vector<std::string> skip;
  std::vector<std::string> focus;
  bool roll_up = false;
  CLI::App app(kDescription, "dragnet");
  app.formatter(std::make_shared<Usage>())->footer(kExamples)->prefix_command();
  app.set_version_flag("--version", "dragnet " DRAGNET_VERSION);
  app.add_option("-o,--output", line.output, "The log (default PROGRAM.eventlog)")
      ->option_text("FILE");
  app.add_option("-i,--interval", line.interval, "Time between censuses (default 0.1)")
      ->option_text("SECONDS")
      ->check(CLI::Range(kShortestInterval, kLongestInterval));
  app.add_option("--samples", line.samples, "Four times as many halve the error (default 1024)")
      ->option_text("N")
      ->check(CLI::Range(kFewestSamples, kMostSamples));
  app.add_option("--seed", line.seed, "Sample the same blocks in every run")->option_text("N");
  app.add_option("--skip", skip, "Pass over an allocation wrapper of your own")
      ->option_text("FUNCTION")
      ->allow_extra_args(false);
  app.add_option("--focus", focus, "Keep only the stacks through a function")
      ->option_text("FUNCTION")
      ->allow_extra_args(false);
  app.add_flag("--roll-up", roll_up, "Charge small sites to their callers");
  app.add_flag("-q,--quiet", line.quiet, "Print no summary");

  try {
    app.parse(argc, argv);
    if (line.interval && std::isnan(*line.interval)) {
      throw CLI::ValidationError("--interval", "not a number");
    }
    // Taken from argv, because the parser would interpret them.
    const std::vector<std::string> rest = app.remaining();
    if (!rest.empty() && rest[0] != "--" && rest[0].starts_with('-')) {
      throw CLI::ValidationError("unknown option " + rest[0]);
    }
    const std::size_t count = rest.size() - (!rest.empty() && rest[0] == "--" ? 1 : 0);
    if (count == 0) throw CLI::ValidationError("no program to run, as in: dragnet -- ./server");
    line.command.assign(argv + argc - count, argv + argc);
  } catch (const CLI::Success& request) {
    std::exit(app.exit(request));
  } catch (const CLI::ParseError& mistake) {
    std::cerr << "dragnet: " << mistake.what() << "\nSee dragnet --help.\n";
    std::exit(kOwnFailure);
  }

  if (line.output.empty()) {
    line.output = std::filesystem::path(line.command[0]).filename().concat(".eventlog");
  }
  for (const std::string& pattern : skip) line.report_options.push_back("--skip=" + pattern);
  for (const std::string& pattern : focus) line.report_options.push_back("--focus=" + pattern);
  if (roll_up) line.report_options.emplace_back("--roll-up");
  return line;
}

}  // namespace dragnet::launcher
