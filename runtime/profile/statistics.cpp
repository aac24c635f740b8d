#include "runtime/profile/statistics.hpp"

#include <fmt/format.h>

#include "profiler/output/time_report.hpp"
#include "runtime/heap/accounts.hpp"
#include "runtime/heap/pass.hpp"
#include "runtime/heap/slabs.hpp"

namespace dragnet::runtime {
namespace {

double in_seconds(Time time) { return std::chrono::duration<double>(time).count(); }

struct RunFigures {
  std::uint64_t allocated = accounts.allocated;
  std::uint64_t peak = accounts.peak;
  std::int64_t heap_size = slabs().greatest_size();
  std::int64_t megabytes = (heap_size + (1 << 20) - 1) >> 20;
  unsigned passes = pass_statistics.passes;
  double wall = in_seconds(now());
  double cpu = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  // A pass runs on one thread while the others wait, so its two times are the same.
  double gc = in_seconds(pass_statistics.total);
  double mutator_cpu = std::max(0.0, cpu - gc);
  double mutator_wall = wall - gc;
  SparkCounters sparks;
  unsigned censuses = 0;
};

std::string summary_text(const RunFigures& run) {
  using profiler::with_commas;
  const SparkCounters& sparks = run.sparks;
  return fmt::format(
      "{:>16} bytes allocated in the heap\n"
      "{:>16} bytes maximum residency ({} sample(s))\n"
      "{:>16} MiB total memory in use\n\n"
      "  Heap passes {:>6}, longest {:.4f}s\n\n"
      "  SPARKS: {} ({} converted, {} overflowed, {} dud, {} GC'd, {} fizzled)\n\n"
      "  MUT     time {:8.3f}s  ({:7.3f}s elapsed)\n"
      "  GC      time {:8.3f}s  ({:7.3f}s elapsed)\n"
      "  Total   time {:8.3f}s  ({:7.3f}s elapsed)\n\n"
      "  Alloc rate    {} bytes per MUT second\n\n"
      "  Productivity {:5.1f}% of total user, {:.1f}% of total elapsed\n\n",
      with_commas(run.allocated), with_commas(run.peak), run.censuses, run.megabytes, run.passes,
      in_seconds(pass_statistics.longest), sparks.created + sparks.dud + sparks.overflowed,
      sparks.converted, sparks.overflowed, sparks.dud, sparks.dropped, sparks.fizzled,
      run.mutator_cpu, run.mutator_wall, run.gc, run.gc, run.cpu, run.wall,
      with_commas(static_cast<std::uint64_t>(static_cast<double>(run.allocated) /
                                             std::max(run.mutator_cpu, 1e-6))),
      100 * run.mutator_cpu / run.cpu, 100 * run.mutator_wall / run.wall);
}

std::string line_text(const RunFigures& run) {
  return fmt::format(
      "<<ghc: {} bytes, {} GCs, {} max bytes residency ({} samples), {}M in use, "
      "{:.3f} MUT ({:.3f} elapsed), {:.3f} GC ({:.3f} elapsed) :ghc>>\n",
      run.allocated, run.passes, run.peak, run.censuses, run.megabytes, run.mutator_cpu,
      run.mutator_wall, run.gc, run.gc);
}

std::string machine_readable_text(const RunFigures& run) {
  std::string text;
  const auto add = [&](std::string_view key, auto value) {
    const char opening = text.empty() ? '[' : ',';
    text += fmt::format(" {}(\"{}\", \"{}\")\n", opening, key,
                        std::is_integral_v<decltype(value)> ? fmt::to_string(value)
                                                            : fmt::format("{:f}", 1.0 * value));
  };
  add("bytes allocated", run.allocated);
  add("num_GCs", run.passes);
  add("max_bytes_used", run.peak);
  add("num_byte_usage_samples", run.censuses);
  add("peak_megabytes_allocated", run.megabytes);
  add("mut_cpu_seconds", run.mutator_cpu);
  add("mut_wall_seconds", run.mutator_wall);
  add("GC_cpu_seconds", run.gc);
  add("GC_wall_seconds", run.gc);
  add("total_cpu_seconds", run.cpu);
  add("total_wall_seconds", run.wall);
  add("allocated_bytes", run.allocated);
  add("max_live_bytes", run.peak);
  add("max_mem_in_use_bytes", run.heap_size);
  add("sparks_count", run.sparks.created + run.sparks.dud + run.sparks.overflowed);
  add("sparks_converted", run.sparks.converted);
  add("sparks_overflowed", run.sparks.overflowed);
  add("sparks_dud ", run.sparks.dud);  // GHC's key has that space
  add("sparks_gcd", run.sparks.dropped);
  add("sparks_fizzled", run.sparks.fizzled);
  return text + " ]\n";
}

}  // namespace

std::string statistics_report(const std::vector<const Capability*>& capabilities,
                              unsigned censuses) {
  RunFigures run;
  run.censuses = censuses;
  for (const Capability* capability : capabilities) {
    for (const auto fate :
         {&SparkCounters::created, &SparkCounters::dud, &SparkCounters::overflowed,
          &SparkCounters::converted, &SparkCounters::dropped, &SparkCounters::fizzled}) {
      run.sparks.*fate += capability->spark_counters.*fate;
    }
  }
  if (flags().statistics == profiler::Statistics::summary) return summary_text(run);
  return flags().machine_readable ? machine_readable_text(run) : line_text(run);
}

}  // namespace dragnet::runtime
