#include "hp2report/write/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hp2report/analysis/findings.hpp"
#include "hp2report/base/text.hpp"
#include "hp2report/write/next_step.hpp"
#include "hp2report/write/tables.hpp"

namespace dragnet::report {
namespace {

constexpr std::size_t kSummaryChartColumns = 24;
constexpr std::size_t kFewestRows = 5;
constexpr std::size_t kMostRows = 12;
constexpr std::size_t kSideTableRows = 4;

std::string joined(const std::vector<std::string>& parts) {
  return fmt::to_string(fmt::join(parts, ", "));
}

// The command without its folder and its RTS flags.
std::string title_of(const Profile& profile) {
  std::string job = profile.job;
  if (const std::size_t flags = job.find(" +RTS"); flags != std::string::npos) {
    const std::size_t end = job.find(" -RTS", flags);
    job.erase(flags, end == std::string::npos ? end : end + 5 - flags);
  }
  if (job.empty()) job = profile.path == "-" ? "standard input" : profile.path;
  return keep_start(printable(job.substr(job.substr(0, job.find(' ')).find_last_of("/\\") + 1)),
                    40);
}

std::string scope_of(const Report& report) {
  const Profile& profile = report.profile;
  std::vector<std::string> parts;
  if (report.heap) {
    parts.push_back(show_count(report.heap->totals.size(), "census", "censuses"));
    if (report.heap->grouping.view != View::label)
      parts.back() += fmt::format(" by {}", name_of(report.heap->grouping.view));
    if (report.selection.states) parts.push_back("only " + report.selection.states->names());
    if (report.selection.grouping.run_filters && !profile.run_filters.empty())
      parts.push_back(profile.run_filters);
  } else if (profile.format == FileFormat::eventlog) {
    parts.push_back(show_count(profile.events, "event", "events"));
  }
  if (report.selection.from > 0 || !std::isinf(report.selection.to)) {
    parts.push_back(fmt::format("{} to {}", show_seconds(report.selection.from),
                                show_seconds(std::min(report.selection.to, profile.end_time))));
  } else {
    parts.push_back(show_seconds(profile.end_time) +
                    (profile.format == FileFormat::eventlog ? " wall time"
                     : profile.format == FileFormat::hp     ? " mutator time"
                                                            : ""));
  }
  if (report.hot_spots)
    parts.push_back(
        show_count(static_cast<std::uint64_t>(std::min(report.hot_spots->total.ticks, 1e18)),
                   "tick", "ticks"));
  const std::uint64_t allocated =
      std::max(profile.allocated, profile.time ? profile.time->allocated : 0);
  if (allocated > 0) parts.push_back(show_bytes(static_cast<double>(allocated)) + " allocated");
  return joined(parts);
}

// The highest reading in each column; a column without one lies on the line between its neighbours.
std::string chart_of(std::span<const Reading> readings, double top) {
  if (readings.size() < 2 || readings.back().time <= readings.front().time) return "";
  std::vector<double> columns(std::min(kSummaryChartColumns, 2 * readings.size()), -1);
  const double per_second =
      static_cast<double>(columns.size() - 1) / (readings.back().time - readings.front().time);
  std::size_t filled = 0;
  double previous = 0;
  for (const Reading& reading : readings) {
    const auto column =
        static_cast<std::size_t>(std::lround((reading.time - readings.front().time) * per_second));
    const auto bytes = static_cast<double>(reading.bytes);
    for (std::size_t between = filled + 1; between < column; ++between) {
      columns[between] =
          std::lerp(previous, bytes,
                    static_cast<double>(between - filled) / static_cast<double>(column - filled));
    }
    columns[column] = std::max(columns[column], bytes);
    filled = column;
    previous = bytes;
  }
  return sparkline(columns, top);
}

std::string chart_of(const Report& report, double top) {
  const HeapAnalysis& heap = *report.heap;
  std::vector<Reading> readings;
  for (std::size_t at = heap.steady_start; at < heap.shown_end; ++at) {
    readings.push_back({heap.time_of(report.profile, at), heap.totals[at]});
  }
  return chart_of(readings, top);
}

void add_heap_lines(Screen& screen, const Report& report) {
  const HeapAnalysis& heap = *report.heap;
  const auto peak = static_cast<double>(heap.peak_bytes);
  const std::string error = heap.peak_error > 0 ? " ± " + show_bytes(heap.peak_error) : "";
  screen.line(
      {{fmt::format("Peak {}{} at {}", show_bytes(peak), error, show_seconds(heap.peak_time)),
        Ink::bold},
       {chart_of(report, peak), Ink::cyan},
       {heap.still_growing ? "still growing at the end" : "", Ink::red},
       {heap.can_judge_leaks ? "" : "too few censuses to judge leaks", Ink::dim}});
  std::vector<std::string> parts;
  if (static_cast<double>(heap.high_water) > 1.005 * peak)
    parts.push_back("high-water mark " + show_bytes(static_cast<double>(heap.high_water)));
  if (const Footprint footprint = footprint_of(report); footprint.bytes > 0) {
    parts.push_back(
        fmt::format("{} {}", footprint.name, show_bytes(static_cast<double>(footprint.bytes))));
  }
  std::vector<std::string> states;
  for (const State state : {State::lag, State::drag, State::void_}) {
    if (heap.state_areas[state] > 0.005 * heap.byte_seconds && heap.states.is_all()) {
      states.push_back(fmt::format("{} {}", show_share(heap.state_areas[state] / heap.byte_seconds),
                                   waste_word(heap, state)));
    }
  }
  if (!states.empty())
    parts.push_back(fmt::format("waste {} ({})", show_share(heap.waste_share()), joined(states)));
  if (parts.empty()) return;
  parts[0][0] = static_cast<char>(std::toupper(parts[0][0]));
  screen.line({{joined(parts), Ink::plain}});
}

// A log without censuses still has the collector's own figures.
void add_live_line(Screen& screen, const Report& report) {
  std::vector<Reading> live = report.profile.heap_live.readings();
  std::erase_if(live,
                [&](const Reading& reading) { return !report.selection.covers(reading.time); });
  if (live.empty()) return;
  const Reading peak = std::ranges::max(live, {}, &Reading::bytes);
  const Footprint footprint = footprint_of(report);
  screen.line({{fmt::format("Live data peaks at {} at {}",
                            show_bytes(static_cast<double>(peak.bytes)), show_seconds(peak.time)),
                Ink::bold},
               {chart_of(live, static_cast<double>(peak.bytes)), Ink::cyan},
               {footprint.bytes > 0 ? fmt::format("{} {}", footprint.name,
                                                  show_bytes(static_cast<double>(footprint.bytes)))
                                    : "",
                Ink::plain}});
}

void add_parallel_tables(Screen& screen, const ParallelAnalysis& parallel, std::size_t rows) {
  screen.table(capability_table(parallel, rows));
  if (parallel.capabilities.size() > rows)
    screen.line({{fmt::format("  and {} more", parallel.capabilities.size() - rows), Ink::dim}});
  std::vector<std::string> fates;
  for (const auto& [name, count] : kSparkFates) {
    if (parallel.sparks.*count > 0)
      fates.push_back(fmt::format("{} {}", show_count(parallel.sparks.*count), name));
  }
  if (!fates.empty()) screen.line({{"  Sparks: " + joined(fates), Ink::plain}});
  screen.gap();
  screen.table(conjunction_table(parallel, rows));
  screen.gap();
}

std::size_t rows_for(const Screen& screen, std::size_t still_needed, const Selection& selection,
                     const SummaryOptions& options) {
  if (!options.fit_screen) return selection.bands == 0 ? ~std::size_t{0} : selection.bands;
  const std::size_t used = screen.rows_used() + still_needed;
  return std::clamp(screen.terminal().rows - std::min(used, screen.terminal().rows), kFewestRows,
                    kMostRows);
}

void add_files(Screen& screen, const SummaryOptions& options) {
  if (!options.page.empty()) screen.command("Page", options.page);
  if (!options.written.empty()) screen.command("Wrote", options.written);
}

// Of findings that crowd the screen, each kind keeps its first, and every leak and note stays.
void add_findings(Screen& screen, const std::vector<Finding>& findings, bool fit_screen) {
  constexpr std::size_t kCrowd = 5;
  for (std::size_t at = 0; at < findings.size(); ++at) {
    const bool more_waste = at > 0 && findings[at].kind == FindingKind::waste &&
                            findings[at - 1].kind == FindingKind::waste;
    if (!(fit_screen && more_waste && findings.size() > kCrowd)) screen.finding(findings[at]);
  }
  screen.gap();
}

}  // namespace

std::string summarise(const Report& report, const SummaryOptions& options) {
  constexpr std::size_t kHeadingAndFooter = 5;
  Screen screen(options.terminal);
  screen.line({{title_of(report.profile), Ink::bold},
               {report.profile.truncated() ? "(read in part)" : "", Ink::yellow},
               {scope_of(report), Ink::dim}});
  const bool has_bands = report.heap && report.heap->peak_bytes > 0;
  has_bands ? add_heap_lines(screen, report) : add_live_line(screen, report);
  screen.gap();
  add_findings(screen, report.findings, options.fit_screen);

  // Beside a heap, the activity of capabilities is worth its rows only if work was shared out.
  const bool parallel =
      report.parallel && (report.parallel->sparks.created > 0 || (!has_bands && !report.hot_spots));
  const bool crowded = (has_bands && report.hot_spots) || parallel || report.sites;
  const std::size_t rows = crowded && options.fit_screen
                               ? kSideTableRows + 1
                               : rows_for(screen, kHeadingAndFooter, report.selection, options);
  for (const auto* heap : {&report.heap, &report.sites}) {
    if (has_bands && *heap) screen.table(band_table(report, **heap, rows, options.fit_screen));
    screen.gap();
  }
  if (report.hot_spots) screen.table(hot_spot_table(report, rows));
  screen.gap();
  if (parallel)
    add_parallel_tables(screen, *report.parallel,
                        !options.fit_screen ? rows
                        : has_bands         ? kSideTableRows
                                            : 2 * kSideTableRows);
  add_files(screen, options);
  if (const std::string next = next_step(report); !next.empty()) screen.command("Next", next);
  return screen.text();
}

std::string summarise(const Diff& diff, const SummaryOptions& options) {
  constexpr std::size_t kHeadingAndFooter = 4;
  Screen screen(options.terminal);
  const bool heaps = diff.before.heap && diff.after.heap;
  const auto top =
      heaps
          ? static_cast<double>(std::max(diff.before.heap->peak_bytes, diff.after.heap->peak_bytes))
          : 0;
  for (const Report* report : {&diff.before, &diff.after}) {
    screen.line({{report == &diff.before ? "Before" : "After ", Ink::bold},
                 {heaps ? chart_of(*report, top) : "", Ink::cyan},
                 {keep_end(printable(report->profile.path), 40), Ink::plain},
                 {report->profile.truncated() ? "(read in part)" : "", Ink::yellow},
                 {scope_of(*report), Ink::dim}});
  }
  screen.gap();
  add_findings(screen, diff.findings, options.fit_screen);
  if (heaps)
    screen.table(band_change_table(
        diff, rows_for(screen, kHeadingAndFooter, diff.after.selection, options)));
  screen.gap();
  screen.table(
      cost_change_table(diff, rows_for(screen, kHeadingAndFooter, diff.after.selection, options)));
  screen.gap();
  add_files(screen, options);
  return screen.text();
}

std::string summarise(const std::vector<Verdict>& verdicts, const SummaryOptions& options) {
  Screen screen(options.terminal);
  for (const Verdict& verdict : verdicts) {
    screen.paragraph(verdict.passed ? "ok" : "FAIL", verdict.passed ? Ink::green : Ink::red,
                     fmt::format("--{}: {}", verdict.check, verdict.text));
    const std::size_t shown = std::min(verdict.culprits.size(), kMostRows);
    for (const Culprit& culprit : std::span(verdict.culprits).first(shown)) {
      screen.command(
          "", fmt::format("{:>11}  {}", culprit.text, mention(culprit.name, culprit.location)));
    }
    if (shown < verdict.culprits.size())
      screen.command(
          "", fmt::format("and {} more, which --json lists", verdict.culprits.size() - shown));
  }
  return screen.text();
}

}  // namespace dragnet::report
