#include "tests/hp2report/support/exercise.hpp"

#include <cstdlib>
#include <functional>

#include "hp2report/base/refusal.hpp"
#include "hp2report/page/page.hpp"
#include "hp2report/read/read_profile.hpp"
#include "hp2report/write/events.hpp"
#include "hp2report/write/exports.hpp"
#include "hp2report/write/json.hpp"
#include "hp2report/write/summary.hpp"

namespace dragnet::test {
namespace {

using namespace dragnet::report;

void attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Refusal&) {
    return;
  }
}

void require_consistency(const HeapAnalysis& heap) {
  std::int64_t at_peak = 0;
  for (const BandFigures& band : heap.figures) at_peak += band.bytes_at_peak;
  if (at_peak != heap.peak_bytes) std::abort();
}

void exercise_views(const Profile& profile, Output& out) {
  Selection selection;
  selection.grouping.run_filters = false;
  if (profile.has_biography) selection.states = StateSet::parse("drag,void");
  if (profile.censuses.size() > 2) selection.from = profile.censuses[1].time;
  for (const View view : views_of(profile)) {
    selection.view = view;
    const Report report = make_report(profile, selection);
    require_consistency(*report.heap);
    out.write(summarise(report, {}));
  }
}

void exercise_checks(const Profile& profile, Output& out) {
  CheckLimits limits;
  limits.max_peak = limits.max_growth = 1;
  limits.no_leaks = true;
  out.write(json_of(run_checks(profile, &profile, {}, limits)));
}

using Step = void (*)(const Report&, Output&);

constexpr Step kSteps[] = {
    [](const Report& report, Output& out) { out.write(summarise(report, {})); },
    [](const Report& report, Output& out) { out.write(json_of(report)); },
    [](const Report& report, Output& out) { write_page(report, {}, out); },
    write_csv,
    write_census_csv,
    write_hp,
    write_svg,
    write_trace,
    [](const Report& report, Output& out) { write_folded(report, "", out); },
    [](const Report& report, Output& out) { write_pprof(report, "", out); },
    [](const Report& report, Output& out) { exercise_views(report.profile, out); },
    [](const Report& report, Output& out) { exercise_checks(report.profile, out); },
    [](const Report& report, Output& out) {
      out.write(summarise(make_diff(report.profile, report.profile, {}), {}));
    },
};

void list_events(std::string_view bytes) {
  attempt([&] {
    Output out("/dev/null", {});
    Input input = open_bytes(bytes);
    write_events(input, {}, out);
  });
}

void take_steps(std::string_view bytes, std::span<const Step> steps) {
  attempt([&] {
    Output out("/dev/null", {});
    const Profile profile = parse_profile(bytes);
    const Report report = make_report(profile, {});
    if (report.heap) require_consistency(*report.heap);
    for (const Step step : steps) attempt([&] { step(report, out); });
  });
}

}  // namespace

void exercise(std::string_view bytes) {
  list_events(bytes);
  take_steps(bytes, kSteps);
}

void exercise_in_part(std::string_view bytes) {
  const std::size_t step = bytes.size() % (std::size(kSteps) + 1);
  step == std::size(kSteps) ? list_events(bytes)
                            : take_steps(bytes, std::span(kSteps).subspan(step, 1));
}

}  // namespace dragnet::test
