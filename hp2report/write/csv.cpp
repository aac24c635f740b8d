// Tables, and every census: as CSV and as a .hp file.
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"
#include "hp2report/model/playback.hpp"
#include "hp2report/write/exports.hpp"

namespace dragnet::report {
namespace {

std::string in_quotes(const std::string& text) {
  return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

// An apostrophe keeps a spreadsheet from running a name as a formula.
std::string csv_field(std::string_view text) {
  std::string field = printable(text);
  if (field.find_first_of("=+-@") == 0) field.insert(0, "'");
  return field.find_first_of(",\";") == std::string::npos ? field : in_quotes(field);
}

void write_band_rows(const Report& report, Output& out) {
  const HeapAnalysis& heap = *report.heap;
  out.print(
      "name,location,peak_bytes,peak_time,bytes_at_peak,byte_seconds,bytes_per_second,leaks{}{}\n",
      report.profile.estimates ? ",error_at_peak" : "",
      report.profile.has_biography ? ",lag,use,drag,void,inherent" : "");
  for (const Index index : heap.top) {
    const Band& band = heap.grouping.bands[index];
    const BandFigures& figures = heap.figures[index];
    out.print("{},{},{},{:.6f},{},{:.3f},{:.3f},{}", csv_field(band.name), csv_field(band.location),
              figures.peak_bytes, figures.peak_time, figures.bytes_at_peak, figures.byte_seconds,
              figures.bytes_per_second, figures.leaks);
    if (report.profile.estimates) out.print(",{:.0f}", figures.error_at_peak);
    if (report.profile.has_biography) out.print(",{:.3f}", fmt::join(figures.states.areas, ","));
    out.write("\n");
  }
}

void write_hot_spot_rows(const Report& report, Output& out) {
  out.write(
      "name,module,location,entries,ticks,alloc_bytes,inherited_ticks,inherited_alloc_bytes\n");
  std::size_t rows = 0;
  for (const HotSpot& spot : report.hot_spots->by_time) {
    const CostCentre& centre = report.profile.cost_centres[spot.cost_centre];
    out.print("{},{},{},{},{:.0f},{:.0f},{:.0f},{:.0f}\n", csv_field(centre.label),
              csv_field(centre.module), csv_field(centre.location), spot.own.entries,
              spot.own.ticks, spot.own.allocated, spot.inherited.ticks, spot.inherited.allocated);
    if (++rows == report.selection.bands) break;
  }
}

// Calls `visit(time, bands, playback)` with the bands that hold anything, in a fixed order. As in
// GHC, the biography lists all of its five.
template <class Visit>
void for_each_census(const Report& report, const HeapAnalysis& heap, Visit visit) {
  BandPlayback playback(report.profile, heap.grouping, heap.states);
  std::vector<bool> listed(heap.grouping.bands.size(), heap.grouping.by_state);
  std::vector<Index> bands;
  for (Index band = 0; band < listed.size() && heap.grouping.by_state; ++band)
    bands.push_back(band);
  for (std::size_t at = 0; at < heap.totals.size(); ++at) {
    playback.advance_to(heap.first + at);
    const std::size_t known = bands.size();
    for (const Index band : playback.changed()) {
      if (!listed[band]) bands.push_back(band);
      listed[band] = true;
    }
    if (bands.size() != known) std::ranges::sort(bands);
    if (!heap.grouping.by_state)
      std::erase_if(bands, [&](Index band) { return !(listed[band] = playback.live(band) != 0); });
    visit(heap.time_of(report.profile, at), bands, playback);
  }
}

void write_number(std::int64_t number, Output& out) {
  const fmt::format_int digits(number);
  out.write({digits.data(), digits.size()});
}

}  // namespace

const HeapAnalysis& heap_for(const Report& report, std::string_view what) {
  if (!report.heap)
    throw Refusal(
        "it has no heap samples, which {} needs; run with +RTS -hT -l, or another -h flag", what);
  return *report.heap;
}

void write_csv(const Report& report, Output& out) {
  if (!report.heap && report.hot_spots) return write_hot_spot_rows(report, out);
  heap_for(report, "a table");
  write_band_rows(report, out);
}

void write_csv(const Diff& diff, Output& out) {
  if (!diff.before.heap || !diff.after.heap) {
    out.write("name,location,seconds_before,seconds_after,alloc_bytes_before,alloc_bytes_after\n");
    for (const CostChange& cost : diff.costs) {
      out.print("{},{},{:.6f},{:.6f},{:.0f},{:.0f}\n", csv_field(cost.name),
                csv_field(cost.location), cost.seconds.before, cost.seconds.after,
                cost.allocated.before, cost.allocated.after);
    }
    return;
  }
  out.write(
      "name,location,peak_bytes_before,peak_bytes_after,byte_seconds_before,byte_seconds_after\n");
  for (const BandChange& band : diff.bands) {
    out.print("{},{},{},{},{:.3f},{:.3f}\n", csv_field(band.name), csv_field(band.location),
              band.peak_bytes.before, band.peak_bytes.after, band.byte_seconds.before,
              band.byte_seconds.after);
  }
}

void write_census_csv(const Report& report, Output& out) {
  const HeapAnalysis& heap = heap_for(report, "a list of censuses");
  std::vector<std::string> names;
  std::vector<std::string> locations;
  for (const Band& band : heap.grouping.bands) {
    names.push_back(',' + csv_field(band.name) + ',');
    locations.push_back(',' + csv_field(band.location) + '\n');
  }
  out.write("time,band,bytes,location\n");
  for_each_census(report, heap,
                  [&](double time, const std::vector<Index>& bands, const BandPlayback& playback) {
                    const std::string when = fmt::format("{:.9f}", time);
                    if (bands.empty()) out.print("{},,0,\n", when);
                    for (const Index band : bands) {
                      out.write(when);
                      out.write(names[band]);
                      write_number(playback.live(band), out);
                      out.write(locations[band]);
                    }
                  });
}

void write_hp(const Report& report, Output& out) {
  const HeapAnalysis& heap = heap_for(report, "a .hp file");
  std::vector<std::string> labels;
  // hp2ps takes a label to end at a space.
  for (const Band& band : heap.grouping.bands)
    labels.push_back(absl::StrReplaceAll(printable(band.label), {{" ", "_"}}) + '\t');
  // The flags would tell a reader the run's breakdown, not this one.
  const std::string& job = report.profile.job;
  const bool regrouped = heap.grouping.view != report.profile.breakdown;
  out.print("JOB {}\nDATE {}\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n",
            in_quotes(printable(regrouped ? job.substr(0, job.find(" +RTS")) : job)),
            in_quotes(printable(report.profile.date)));
  for_each_census(report, heap,
                  [&](double time, const std::vector<Index>& bands, const BandPlayback& playback) {
                    out.print("BEGIN_SAMPLE {:.6f}\n", time);
                    for (const Index band : bands) {
                      out.write(labels[band]);
                      write_number(playback.live(band), out);
                      out.write("\n");
                    }
                    out.print("END_SAMPLE {:.6f}\n", time);
                  });
}

}  // namespace dragnet::report
