#include "embed/host_flags.hpp"

#include <algorithm>
#include <cerrno>

namespace dragnet::embed {
namespace {

using format::Breakdown;
using profiler::FlagError;
using Words = std::vector<std::string>;

// Leaves the program's own arguments in `argv`, as pointers to the same strings.
profiler::SplitArguments take_runtime_words(int& argc, char** argv) {
  profiler::SplitArguments split = profiler::split_arguments({argv + 1, argv + argc});
  int kept = 1;
  int next = 1;
  for (const std::string& argument : split.program) {
    while (argument != argv[next]) ++next;
    argv[kept++] = argv[next++];
  }
  if (kept < argc) argv[kept] = nullptr;
  argc = kept;
  return split;
}

bool names_breakdown(const std::string& word) { return word.starts_with("-h") && word.size() <= 3; }

void check_against_host(profiler::Flags& flags, bool reports_use) {
  const profiler::Settings& settings = flags.settings;
  if (settings.breakdown == Breakdown::retainer || !settings.filters.retainer.empty()) {
    throw FlagError("-hr needs the heap's pointers, which this program does not report");
  }
  if (!reports_use &&
      (settings.breakdown == Breakdown::biography || !settings.filters.biography.empty())) {
    throw FlagError("-hb needs the uses of objects, and this program reports only born and died");
  }
  if (flags.time_report != profiler::TimeReport::none) {
    throw FlagError("-p needs a time profile, and this program has only a heap profile");
  }
  if (flags.heap_limit != 0 || flags.stack_limit != 0 || flags.stack_chunk != 0 ||
      flags.capabilities != 1 || flags.statistics != profiler::Statistics::none ||
      flags.trace_exceptions || flags.print_provenance || flags.print_info) {
    flags.notes.emplace_back("-M, -K, -kc, -N, -s, -t, -xc, -DI and --info do nothing here");
  }
  if (flags.eventlog && settings.breakdown == Breakdown::none) {
    flags.notes.emplace_back("-l alone has nothing to log: add -hc, -hi or the like");
  }
}

}  // namespace

std::string program_name(const int* argc, char** argv) {
  if (argc == nullptr || *argc < 1) return program_invocation_short_name;
  const std::string path = argv[0];
  return path.substr(path.rfind('/') + 1);
}

profiler::Flags read_host_flags(int* argc, char** argv, std::string_view defaults,
                                bool reports_use) {
  const std::string program = program_name(argc, argv);
  Words command{program};
  Words words = profiler::split_words(defaults);
  Words notes;
  if (argc != nullptr && *argc > 0) {
    command.assign(argv, argv + *argc);
    const Words users = profiler::users_flags(take_runtime_words(*argc, argv), notes);
    // A run has one breakdown, and the user's replaces the host's.
    if (std::ranges::any_of(users, names_breakdown)) std::erase_if(words, names_breakdown);
    words.insert(words.end(), users.begin(), users.end());
  }

  profiler::Flags flags = profiler::parse_flags(words, true);
  flags.notes.insert(flags.notes.end(), notes.begin(), notes.end());
  check_against_host(flags, reports_use);

  profiler::Settings& settings = flags.settings;
  settings.heap = format::HeapKind::embedded;
  settings.contents &= format::holds::byte_clock;
  settings.contents |= format::holds::stacks | (reports_use ? format::holds::biography : 0);
  profiler::name_run(flags, program, command);
  return flags;
}

}  // namespace dragnet::embed
