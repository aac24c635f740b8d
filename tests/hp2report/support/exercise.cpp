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

void write_everything(const Report& report, Output& out) {
  out.write(json_of(report));
  attempt([&] { write_page(report, {}, out); });
  for (const auto write : {write_census_csv, write_hp, write_svg, write_trace})
    attempt([&] { write(report, out); });
  attempt([&] { write_csv(report, out); });
  attempt([&] { write_folded(report, "", out); });
  attempt([&] { write_pprof(report, "", out); });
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

}  // namespace

void exercise(std::string_view bytes) {
  Output out("/dev/null", {});
  attempt([&] {
    Input input = open_bytes(bytes);
    write_events(input, {}, out);
  });
  attempt([&] {
    const Profile profile = parse_profile(bytes);
    const Report report = make_report(profile, {});
    if (report.heap) require_consistency(*report.heap);
    out.write(summarise(report, {}));
    write_everything(report, out);
    attempt([&] { exercise_views(profile, out); });
    attempt([&] { out.write(summarise(make_diff(profile, profile, {}), {})); });
    CheckLimits limits;
    limits.max_peak = limits.max_growth = 1;
    limits.no_leaks = true;
    out.write(json_of(run_checks(profile, &profile, {}, limits)));
  });
}

}  // namespace dragnet::test
