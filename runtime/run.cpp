// Start-up and the ways out.
#include "dragnet/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "dragnet/closure_type.hpp"
#include "profiler/ipe_map.hpp"
#include "runtime/eval/backtrace.hpp"
#include "runtime/heap/slabs.hpp"
#include "runtime/profile/cells.hpp"
#include "runtime/profile/census.hpp"
#include "runtime/profile/ending.hpp"
#include "runtime/profile/timer.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/own_thread.hpp"
#include "runtime/threads/scheduler.hpp"

namespace dragnet::runtime {
namespace {

// GHC's runtime puts the program's name before each line of a message.
void say(std::string_view message) {
  std::fflush(stdout);
  while (message.ends_with('\n')) message.remove_suffix(1);
  const std::size_t details = std::min(message.find("\nEvaluation stack"), message.size());
  const std::string_view program = program_invocation_short_name;
  for (std::size_t start = 0; start < details;) {
    const std::size_t end = std::min(message.find('\n', start), details);
    profiler::complain(program, message.substr(start, end - start));
    start = end + 1;
  }
  if (details < message.size()) {
    profiler::write_all(STDERR_FILENO, std::string(message.substr(details + 1)) + "\n");
  }
}

void print_build_info() {
  fmt::print(R"( [("Dragnet RTS", "YES")
 ,("Dragnet version", "{}")
 ,("RTS way", "{}")
 ,("Log format version", "{}")
 ,("Word size", "64")
 ,("Compiler", "{}")
 ]
)",
             DRAGNET_VERSION, kProfiling ? "rts_thr_p" : "rts_thr", format::kVersion, __VERSION__);
}

void print_provenance() {
  profiler::IpeCursor().visit_new([](std::uint64_t address, std::string_view fields) {
    const Provenance record = profiler::parse_ipe_text(fields);
    fmt::print(stderr, "IPE: {:#x} {} {} {} {}.{} {}\n", address, record.table_name,
               closure_type_name(record.closure_type), record.type, record.module, record.label,
               record.location);
  });
}

// The child has one thread, so it must not inherit a lock that another holds.
void prepare_for_forks() {
  const auto lock = [] {
    world().mutex.lock();
    slabs().mutex.lock();
    process->profiler_mutex.lock();
  };
  static constexpr auto unlock = [] {
    process->profiler_mutex.unlock();
    slabs().mutex.unlock();
    world().mutex.unlock();
  };
  pthread_atfork(lock, unlock, [] {
    disown_profile();
    for (Capability& capability : world().capabilities) {
      if (&capability == hot.capability) continue;
      capability.hot = &capability.resting;
      capability.running = false;
    }
    std::construct_at(&world().changed);
    world().running = hot.capability != nullptr && hot.capability->running ? 1 : 0;
    world().stopping = false;
    requests = 0;
    own_threads = 0;
    unlock();
  });
}

void start(const profiler::Flags& given) {
  if (process != nullptr) misuse("dragnet::run was called twice");
  process = new Process(given);
  for (const std::string& note : given.notes) say(note);
  if (given.print_provenance) print_provenance();

  Capability& own = add_capability(Role::main);
  for (unsigned i = 1; i < given.capabilities; ++i) add_capability(Role::worker);
  attach_thread(&own);
  if (given.automatic_era_increment) change_user_era(1);

  const bool has_heap_profile = given.settings.breakdown != format::Breakdown::none;
  if (has_heap_profile) {
    const std::string path = given.stem + ".hp";
    LockedProfiler()->start_hp(profiler::FileWriter::create(path), path);
  }
  if (given.eventlog)
    begin_log(profiler::FileWriter::create(given.eventlog_path), given.eventlog_path);
  set_automatic_censuses(given.automatic_heap_samples);
  ticking = given.automatic_time_samples;

  prepare_for_forks();
  std::atexit(complete_profile);
  start_workers();
  if (has_heap_profile || given.eventlog || given.time_report != profiler::TimeReport::none) {
    start_timer();
  }
}

int run_with_flags(const std::vector<std::string>& words, const std::vector<std::string>& command,
                   const std::function<int()>& body) {
  profiler::Flags given;
  try {
    given = profiler::parse_flags(words, kProfiling);
  } catch (const profiler::FlagError& error) {
    say(error.what() + std::string("\nRun it with +RTS -? for the list of flags."));
    return 1;
  }
  if (given.print_usage) {
    profiler::write_all(STDERR_FILENO, profiler::flags_usage());
    return 1;
  }
  if (given.print_info) {
    print_build_info();
    return 0;
  }

  profiler::name_run(given, program_invocation_short_name, command);
  // The program may change its folder before the reports are written.
  std::error_code no_folder;
  const auto anchor = [&](std::string& path) {
    if (!path.empty() && path[0] != '/') path = std::filesystem::current_path(no_folder) / path;
  };
  anchor(given.stem);
  anchor(given.statistics_path);
  start(given);

  int status = 1;
  try {
    run_root([&] { status = body(); });
  } catch (...) {
    say(describe_exception(std::current_exception()));
  }
  complete_profile();
  return status;
}

}  // namespace

void misuse(std::string_view problem) {
  say(problem);
  std::abort();
}

// Static destructors are skipped: other threads, and the frames below this one, still use them.
void end_program(int status, std::string_view message) {
  static constinit std::atomic<bool> ending = false;
  if (ending.exchange(true)) {
    if (hot.capability != nullptr && hot.capability->running) leave_world();
    for (;;) pause();
  }
  say(message);
  complete_profile();
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace dragnet::runtime

namespace dragnet {
#if DRAGNET_PROFILING
inline namespace profiling_build {
#else
inline namespace plain_build {
#endif

int run(int argc, char** argv, const std::function<int(const Arguments&)>& body,
        std::string_view default_flags) {
  const std::vector<std::string> command(argv, argv + argc);
  const profiler::SplitArguments split =
      profiler::split_arguments({command.begin() + std::min(argc, 1), command.end()});

  std::vector<std::string> words = profiler::split_words(default_flags);
  std::vector<std::string> notes;
  for (const std::string& word : profiler::users_flags(split, notes)) words.push_back(word);
  for (const std::string& note : notes) runtime::say(note);
  return runtime::run_with_flags(words, command, [&] { return body(split.program); });
}

int run(const std::function<int()>& body, std::string_view flags) {
  return runtime::run_with_flags(profiler::split_words(flags), {program_invocation_name}, body);
}

}  // inline namespace
}  // namespace dragnet
