// GHC's +RTS flags. Their grammar is GHC's own, so no option library reads it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "profiler/settings.hpp"
#include "profiler/trace_classes.hpp"

namespace dragnet::profiler {

inline constexpr unsigned kMaxCapabilities = 256;

enum class TimeReport : std::uint8_t { none, plain, detailed, everything, json };
enum class Statistics : std::uint8_t { none, line, summary };

struct Flags {
  Settings settings;
  bool automatic_heap_samples = true;
  bool automatic_time_samples = true;
  bool automatic_era_increment = false;
  std::int64_t census_bytes = 0;  // if not 0, the clock of censuses in place of the interval

  bool eventlog = false;
  TraceClasses trace_classes = trace::by_default;
  std::string eventlog_path;
  std::string stem;  // of the .hp and .prof files
  TimeReport time_report = TimeReport::none;
  Statistics statistics = Statistics::none;
  std::string statistics_path;
  bool machine_readable = false;

  std::int64_t heap_limit = 0;   // 0 for none
  std::int64_t stack_limit = 0;  // 0 for most of the machine's memory
  std::int64_t stack_chunk = 0;  // 0 for the runtime's choice
  unsigned capabilities = 1;

  bool trace_exceptions = false;
  bool print_provenance = false;
  bool print_info = false;
  bool print_usage = false;
  std::vector<std::string> notes;  // for standard error
};

struct FlagError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct SplitArguments {
  std::vector<std::string> program;
  std::vector<std::string> runtime;
};

// By +RTS, -RTS, --RTS and --. The arguments leave out the program's name.
SplitArguments split_arguments(const std::vector<std::string>& arguments);
// As GHCRTS is split: at white space, with no quoting.
std::vector<std::string> split_words(std::string_view text);

// GHCRTS, then the flags of the command line. A program with raised privileges takes none, and
// gets a note instead.
std::vector<std::string> users_flags(const SplitArguments& arguments,
                                     std::vector<std::string>& notes);

// Fills in the names that no flag gave. Logs show `command`, so it has nothing from the
// environment.
void name_run(Flags& flags, const std::string& program, const std::vector<std::string>& command);

// Later flags win. Throws FlagError.
Flags parse_flags(const std::vector<std::string>& words, bool profiling_build);

std::string_view flags_usage();

}  // namespace dragnet::profiler
