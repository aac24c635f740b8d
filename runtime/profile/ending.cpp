#include "runtime/profile/ending.hpp"

#include <unistd.h>

#include "profiler/output/time_report.hpp"
#include "runtime/profile/census.hpp"
#include "runtime/profile/statistics.hpp"
#include "runtime/profile/timer.hpp"
#include "runtime/profile/trace.hpp"

namespace dragnet::runtime {
namespace {

constinit std::atomic<bool> profile_completed = false;

void write_report(const std::string& path, std::string_view text) {
  auto file = profiler::FileWriter::create(path, profiler::FileWriter::Stay::brief);
  profiler::Output(std::move(file), flags().settings.program, path).write(text);
}

std::vector<profiler::Costs> costs_by_stack(const LockedProfiler& profiler,
                                            const std::vector<const Capability*>& capabilities) {
  const profiler::Catalogue& catalogue = profiler->catalogue();
  std::vector<profiler::Costs> costs(catalogue.stacks.nodes().size());
  const std::vector<std::uint64_t>& ticks = ticks_so_far(profiler);
  for (std::size_t stack = 0; stack < costs.size(); ++stack) {
    if (stack < ticks.size()) costs[stack].ticks = ticks[stack];
    for (const Capability* capability : capabilities)
      costs[stack].entries += capability->entries[stack].count;
  }
  for (CellId cell = 0; cell < catalogue.cells().size(); ++cell) {
    costs[catalogue.cells()[cell].stack].bytes += profiler->sampler().allocated_by(cell);
  }
  return costs;
}

void write_reports() {
  std::vector<const Capability*> capabilities;
  {
    const std::lock_guard lock(world().mutex);
    for (const Capability& capability : world().capabilities) capabilities.push_back(&capability);
  }
  const LockedProfiler profiler;
  profiler->stop();
  const std::string prof_path = flags().stem + ".prof";
  if (flags().time_report != profiler::TimeReport::none) {
    write_report(prof_path, time_report(flags(), profiler->catalogue().stacks,
                                        costs_by_stack(profiler, capabilities)));
  } else if (flags().settings.breakdown == format::Breakdown::retainer) {
    write_report(prof_path, retainer_report(flags().settings, profiler->catalogue()));
  }
  if (flags().statistics == profiler::Statistics::none) return;
  const std::string statistics = statistics_report(capabilities, profiler->sampler().era() - 1);
  if (flags().statistics_path.empty()) {
    profiler::write_all(STDERR_FILENO, statistics);
  } else {
    write_report(flags().statistics_path, flags().settings.job + "\n" + statistics);
  }
}

}  // namespace

void complete_profile() {
  if (!profile_completed) {
    const bool has_heap_profile = flags().settings.breakdown != format::Breakdown::none;
    const bool has_reports = has_heap_profile || tracing(profiler::trace::all) ||
                             flags().time_report != profiler::TimeReport::none;
    // A thread that is stuck outside the runtime is not using its ledger, so the counters will do.
    StillHeap heap(std::chrono::milliseconds(has_reports ? 500 : 5), false);
    if (!profile_completed.exchange(true)) {
      set_automatic_censuses(false);
      ticking = false;
      if (has_heap_profile) {
        heap.take_census(heap.complete() ? Thoroughness::exact : Thoroughness::counters);
      }
      end_runtime_events(heap.complete());
      write_reports();
      const std::lock_guard lock(world().mutex);
      world().exiting = true;
    }
    // Before the program can run on.
    die_if_signalled();
  }
  die_if_signalled();
}

void disown_profile() {
  profile_completed = true;
  automatic_censuses = false;
  traced_classes = 0;
  process->profiler.abandon();
}

}  // namespace dragnet::runtime
