#include "hp2report/write/next_step.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace dragnet::report {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) ||
           std::string_view("_-+./,:@=").find(c) != std::string_view::npos;
  };
  if (word.size() > 1 && word.starts_with('-')) return shell_word("./" + word);
  return std::ranges::all_of(word, is_plain)
             ? word
             : "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "'";
}

std::string heap_step(const Report& report, const std::string& again) {
  const Profile& profile = report.profile;
  const HeapAnalysis& heap = *report.heap;
  const View view = heap.grouping.view;
  const auto waste = std::ranges::find(report.findings, FindingKind::waste, &Finding::kind);
  if (waste != report.findings.end() && waste->state) {
    const std::string_view state = name_of(*waste->state);
    if (!profile.is_dragnet())
      return fmt::format("run again with +RTS -hc -hb{} to see who allocated it", state);
    if (profile.has_retainers && view != View::retainer && state != "lag")
      return fmt::format("{} --by retainer --only {}", again, state);
    if (profile.has_stacks && view != View::stack)
      return fmt::format("{} --by stack --only {}", again, state);
    if (view != View::site && !report.selection.view)
      return fmt::format("{} --by site --only {}", again, state);
    if (profile.heap_kind == format::HeapKind::closures && !profile.has_retainers &&
        state != "lag") {
      return fmt::format("run again with +RTS -hr -l to see who holds the {}", state);
    }
  }
  if (!report.selection.view) {
    for (const View other : views_of(profile)) {
      if (other != view) return fmt::format("{} --by {}", again, name_of(other));
    }
  }
  if (!profile.is_dragnet() && view != View::site && view != View::stack && !heap.leaks.empty()) {
    return "build with -finfo-table-map and run with +RTS -hi -l to see source lines";
  }
  const bool zooms = heap.rise_start < heap.peak &&
                     (heap.rise_start > heap.steady_start || heap.fall_end + 1 < heap.steady_end);
  if (zooms && report.selection.from == 0 && std::isinf(report.selection.to)) {
    return fmt::format("{} --from {} --to {}", again,
                       std::floor(heap.time_of(profile, heap.rise_start) * 1e3) / 1e3,
                       std::ceil(heap.time_of(profile, heap.fall_end) * 1e3) / 1e3);
  }
  return again + (report.selection.order == Order::gradient ? " --sort peak" : " --sort gradient");
}

}  // namespace

std::string next_step(const Report& report) {
  const std::string again = "hp2report " + shell_word(report.profile.path);
  if (report.heap && report.heap->peak_bytes > 0) return heap_step(report, again);
  if (report.hot_spots) return again + " -o profile.pb.gz";
  if (report.parallel) return again + " -o run.trace.json";
  return report.profile.format == FileFormat::eventlog
             ? "hp2report events " + shell_word(report.profile.path)
             : "";
}

}  // namespace dragnet::report
