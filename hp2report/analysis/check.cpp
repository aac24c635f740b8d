#include "hp2report/analysis/check.hpp"

#include <algorithm>
#include <cmath>

#include "hp2report/analysis/diff.hpp"
#include "hp2report/analysis/findings.hpp"
#include "hp2report/analysis/leak.hpp"
#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

constexpr std::size_t kCulpritsNamed = 5;

void require_whole(const Profile& profile) {
  if (profile.truncated())
    throw Refusal("cannot check {}: it is cut short or damaged at {}", profile.path,
                  profile.damage);
}

void require_samples(const Profile& profile) {
  if (std::ranges::none_of(profile.censuses,
                           [](const Census& census) { return census.live > 0; })) {
    throw Refusal("cannot check {}: it has no heap samples; run with a -h flag and a shorter -i",
                  profile.path);
  }
}

// The high-water mark does not depend on when the censuses fell. That of estimates is biased.
double highest(const Report& report) {
  return static_cast<double>(
      std::max(report.heap->peak_bytes, report.profile.estimates ? 0 : report.heap->high_water));
}

double byte_floor(const CheckLimits& limits, double peak) {
  return limits.min_bytes.value_or(std::min(65536.0, peak / 100));
}

Culprit culprit(const HeapAnalysis& heap, Index band, double value, std::string text) {
  return {heap.grouping.bands[band].name, heap.grouping.bands[band].location, value,
          std::move(text)};
}

Verdict check_peak(const Report& report, double limit) {
  const HeapAnalysis& heap = report.culprits();
  const double peak = highest(report);
  Verdict verdict{"max-peak", peak <= limit, peak, limit, "", "bytes_at_peak"};
  verdict.text =
      fmt::format("The {} is {}; the limit is {}.",
                  peak > static_cast<double>(heap.peak_bytes) ? "high-water mark" : "peak",
                  show_bytes(peak), show_bytes(limit));
  const auto at_peak = [](const BandFigures& band) {
    return static_cast<double>(band.bytes_at_peak);
  };
  for (const Index band : largest(heap, verdict.passed ? 0 : kCulpritsNamed, at_peak)) {
    const double bytes = at_peak(heap.figures[band]);
    if (bytes >= peak / 100 || verdict.culprits.empty())
      verdict.culprits.push_back(culprit(heap, band, bytes, show_bytes(bytes)));
  }
  return verdict;
}

Verdict check_waste(const Report& report, const CheckLimits& limits) {
  const HeapAnalysis& heap = report.culprits();
  if (!report.profile.has_biography) {
    throw Refusal("cannot check the waste of {}: it has no biography; run with +RTS -hb",
                  report.profile.path);
  }
  if (heap.byte_seconds == 0 && heap.peak_bytes > 0)
    throw Refusal("cannot check the waste of {}: its censuses span no time", report.profile.path);
  const double share = heap.waste_share();
  const bool small = share * static_cast<double>(heap.peak_bytes) < limits.min_bytes.value_or(0);
  Verdict verdict{"max-waste", share <= *limits.max_waste || small,
                  share,       *limits.max_waste,
                  "",          "wasted_byte_seconds"};
  verdict.text = fmt::format("Waste is {:.1f}% of all byte-seconds; the limit is {:g}%.",
                             100 * share, 100 * verdict.limit);
  const auto waste = [](const BandFigures& band) { return band.states.waste(); };
  for (const Index band : largest(heap, verdict.passed ? 0 : kCulpritsNamed, waste)) {
    const StateAreas& areas = heap.figures[band].states;
    if (areas.waste() < heap.byte_seconds / 100 && !verdict.culprits.empty()) break;
    verdict.culprits.push_back(
        culprit(heap, band, areas.waste(),
                fmt::format("{} {}", show_share(areas.waste() / heap.byte_seconds),
                            waste_word(heap, areas.worst()))));
  }
  return verdict;
}

Verdict check_leaks(const Report& report, const CheckLimits& limits) {
  const HeapAnalysis& heap = report.culprits();
  if (!heap.can_judge_leaks) {
    throw Refusal(
        "cannot check {} for leaks: too few censuses, it takes {} before the teardown; use a "
        "shorter -i",
        report.profile.path, kFewestCensusesForLeaks);
  }
  Verdict verdict{"no-leaks", true, 0, 0, "", "bytes_per_second"};
  const double floor = byte_floor(limits, static_cast<double>(heap.peak_bytes));
  for (const Index band : heap.leaks) {
    const BandFigures& figures = heap.figures[band];
    if (figures.growth >= floor)
      verdict.culprits.push_back(culprit(heap, band, figures.bytes_per_second,
                                         show_change(figures.bytes_per_second) + "/s"));
  }
  verdict.passed = verdict.culprits.empty();
  verdict.value = static_cast<double>(verdict.culprits.size());
  verdict.text =
      verdict.passed
          ? fmt::format("No band keeps growing by {} or more.", show_bytes(floor))
          : show_count(verdict.culprits.size(), "band keeps", "bands keep") + " growing.";
  return verdict;
}

Verdict judge_growth(std::string_view what, Compared<double> bytes, double limit, double floor) {
  const double growth = bytes.change() / std::max(1.0, bytes.before);
  return {"max-growth",
          growth <= limit || bytes.change() < floor,
          growth,
          limit,
          fmt::format("{} went from {} to {} ({}); the limit is +{:g}%.", what,
                      show_bytes(bytes.before), show_bytes(bytes.after),
                      show_growth(bytes.before, bytes.after), 100 * limit),
          "bytes_gained"};
}

Culprit grown(const std::string& name, const std::string& location, double bytes) {
  return {name, location, bytes, show_change(bytes)};
}

Verdict check_allocation_growth(const Diff& diff, const CheckLimits& limits) {
  const Compared<double> bytes{diff.before.hot_spots->total.allocated,
                               diff.after.hot_spots->total.allocated};
  if (bytes.before == 0)
    throw Refusal("cannot check against {}: it has neither heap samples nor allocation figures",
                  diff.before.profile.path);
  Verdict verdict =
      judge_growth("Allocation", bytes, *limits.max_growth, byte_floor(limits, bytes.before));
  if (verdict.passed) return verdict;
  for (const CostChange& cost : diff.costs) {
    if (cost.allocated.change() >= bytes.change() / 100)
      verdict.culprits.push_back(grown(cost.name, cost.location, cost.allocated.change()));
  }
  std::ranges::stable_sort(verdict.culprits, std::greater(), &Culprit::value);
  return verdict;
}

Verdict check_peak_growth(const Diff& diff, const CheckLimits& limits) {
  const bool marks = (diff.before.heap->high_water > 0) == (diff.after.heap->high_water > 0);
  const auto peak = [marks](const Report& report) {
    return marks ? highest(report) : static_cast<double>(report.heap->peak_bytes);
  };
  const Compared<double> bytes{peak(diff.before), peak(diff.after)};
  const double error = std::hypot(diff.before.heap->peak_error, diff.after.heap->peak_error);
  Verdict verdict = judge_growth("The peak", bytes, *limits.max_growth,
                                 std::max(2 * error, byte_floor(limits, bytes.before)));
  for (const BandChange& band : diff.bands) {
    const auto gained = static_cast<double>(band.peak_bytes.change());
    if (verdict.passed || verdict.culprits.size() == kCulpritsNamed) break;
    if (gained > 0 && (gained >= bytes.change() / 100 || verdict.culprits.empty()))
      verdict.culprits.push_back(grown(band.name, band.location, gained));
  }
  return verdict;
}

Verdict check_band_growth(const Diff& diff, const CheckLimits& limits) {
  Verdict verdict{"max-band-growth", true, 0, *limits.max_band_growth, "", "bytes_gained"};
  const double floor = byte_floor(limits, static_cast<double>(diff.before.heap->peak_bytes));
  for (const BandChange& band : diff.bands) {
    const auto gained = static_cast<double>(band.peak_bytes.change());
    if (!band.is_noise() && gained >= floor &&
        gained > verdict.limit * static_cast<double>(band.peak_bytes.before))
      verdict.culprits.push_back(grown(band.name, band.location, gained));
  }
  verdict.passed = verdict.culprits.empty();
  verdict.value = static_cast<double>(verdict.culprits.size());
  verdict.text =
      fmt::format("{} grew by more than {:g}% and {}.",
                  verdict.passed ? "No band" : show_count(verdict.culprits.size(), "band", "bands"),
                  100 * verdict.limit, show_bytes(floor));
  return verdict;
}

void check_against(const Profile& baseline, const Profile& profile, const Selection& selection,
                   const CheckLimits& limits, std::vector<Verdict>& verdicts) {
  require_whole(baseline);
  const bool timed = !profile.has_heap() && profile.time && !limits.max_band_growth;
  if (!timed) {
    require_samples(profile);
    require_samples(baseline);
  }
  const Diff diff = make_diff(baseline, profile, selection);
  if (limits.max_growth)
    verdicts.push_back(timed ? check_allocation_growth(diff, limits)
                             : check_peak_growth(diff, limits));
  if (limits.max_band_growth) verdicts.push_back(check_band_growth(diff, limits));
}

}  // namespace

std::vector<Verdict> run_checks(const Profile& profile, const Profile* baseline,
                                const Selection& selection, const CheckLimits& limits) {
  require_whole(profile);
  std::vector<Verdict> verdicts;
  if (limits.max_peak || limits.max_waste || limits.no_leaks) {
    require_samples(profile);
    const Report report = about_file(profile.path, [&] { return make_report(profile, selection); });
    if (report.heap->peak_bytes == 0 && !selection.grouping.match.empty())
      throw Refusal("cannot check {}: no band matches --match", profile.path);
    if (limits.max_peak) verdicts.push_back(check_peak(report, *limits.max_peak));
    if (limits.max_waste) verdicts.push_back(check_waste(report, limits));
    if (limits.no_leaks) verdicts.push_back(check_leaks(report, limits));
  }
  if (baseline != nullptr) check_against(*baseline, profile, selection, limits, verdicts);
  return verdicts;
}

bool all_passed(const std::vector<Verdict>& verdicts) {
  return std::ranges::all_of(verdicts, &Verdict::passed);
}

}  // namespace dragnet::report
