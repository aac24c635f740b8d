#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "hp2report/analysis/findings.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

constexpr std::size_t kLeaksNamed = 3;
constexpr std::size_t kWastersNamed = 3;
constexpr double kNotableWaste = 0.1;   // of all byte-seconds
constexpr double kNotableThunks = 0.3;  // of the peak
constexpr std::int64_t kNotableBytes = 1'000'000;
constexpr std::int64_t kNotableGap = 32'000'000;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

class HeapFindings {
 public:
  HeapFindings(const Report& report, std::vector<Finding>& findings)
      : report_(report), profile_(report.profile), heap_(report.culprits()), findings_(findings) {}

  void add_all() {
    if (heap_.peak_bytes > 0) {
      add_leaks();
      add_thunks();
      add_waste();
      add_peak();
    }
    add_gap();
  }

 private:
  [[nodiscard]] std::string named(Index band) const {
    return mention(heap_.grouping.bands[band].name, heap_.grouping.bands[band].location);
  }

  void add(Finding finding) { findings_.push_back(std::move(finding)); }

  [[nodiscard]] bool is_mostly_thunks(Index band) const {
    return heap_.figures[band].is_mostly_thunks();
  }

  [[nodiscard]] std::string leak_advice(Index band) const {
    if (is_mostly_thunks(band))
      return "Likely a lazy accumulator: force the values and their fields.";
    if (heap_.grouping.bands[band].name == "STACK")
      return "A deep recursion, or threads that never end: look for a lazy fold.";
    if (heap_.grouping.view == View::biography) return "";
    if (heap_.grouping.view == View::retainer)
      return "It keeps more and more alive: bound what it holds.";
    return profile_.is_native()
               ? "It is never freed, or kept in something that only grows."
               : "Something keeps it alive: look for a collection that only grows.";
  }

  void add_leaks() {
    std::set<std::string> advised;
    for (const Index band :
         std::span(heap_.leaks).first(std::min(kLeaksNamed, heap_.leaks.size()))) {
      const BandFigures& figures = heap_.figures[band];
      std::string advice = leak_advice(band);
      if (!advised.insert(advice).second) advice.clear();
      add({FindingKind::leak,
           fmt::format("{} grows by {}/s, to {}{}.", named(band),
                       show_bytes(figures.bytes_per_second),
                       show_bytes(static_cast<double>(figures.peak_bytes)),
                       is_mostly_thunks(band) ? ", mostly unevaluated thunks" : ""),
           advice,
           {band}});
    }
    if (heap_.leaks.size() <= kLeaksNamed) return;
    const std::vector<Index> rest(heap_.leaks.begin() + kLeaksNamed, heap_.leaks.end());
    double rate = 0;
    for (const Index band : rest) rate += heap_.figures[band].bytes_per_second;
    add({FindingKind::leak,
         fmt::format("{} by {}/s{}.", show_count(rest.size(), "more band grows", "more bands grow"),
                     show_bytes(rate), rest.size() > 1 ? " in all" : ""),
         "", rest});
  }

  void add_thunks() {
    std::int64_t thunks = 0;
    for (const BandFigures& figures : heap_.figures) thunks += figures.thunks_at_peak;
    const double share = ratio(static_cast<double>(thunks), static_cast<double>(heap_.peak_bytes));
    if (share < kNotableThunks || thunks < kNotableBytes) return;
    const auto bands = largest(
        heap_, 3, [](const BandFigures& band) { return static_cast<double>(band.thunks_at_peak); });
    if (!heap_.leaks.empty() && heap_.leaks.front() == bands.front() &&
        is_mostly_thunks(bands.front()))
      return;
    const bool by_shape = heap_.grouping.view == View::closure_type;
    add({FindingKind::thunks,
         fmt::format("Unevaluated thunks are {} of the peak, {}; the most {} {}.",
                     show_share(share), show_bytes(static_cast<double>(thunks)),
                     by_shape ? "are" : "come from", named(bands.front())),
         "Evaluate them as they are built: a strict fold, strict fields or a bang pattern.", bands,
         std::nullopt, heap_.peak_time});
  }

  void add_waste() {
    constexpr std::int64_t kSmallHeap = 64'000;  // not worth anyone's time
    if (!profile_.has_biography || heap_.waste_share() < kNotableWaste ||
        heap_.peak_bytes < kSmallHeap)
      return;
    if (heap_.grouping.view == View::biography) {
      const State worst = heap_.state_areas.worst();
      return add(
          {FindingKind::waste,
           fmt::format("{} of all byte-seconds are wasted; {} are {}.",
                       show_share(heap_.waste_share()),
                       show_share(heap_.state_areas[worst] / heap_.byte_seconds), name_of(worst)),
           std::string(usual_cure(worst)),
           {},
           worst});
    }
    std::optional<State> advised;
    const auto wasters =
        largest(heap_, kWastersNamed, [](const BandFigures& band) { return band.states.waste(); });
    for (const Index band : wasters) {
      const StateAreas& areas = heap_.figures[band].states;
      const double share = areas.waste() / heap_.byte_seconds;
      if (share < kNotableWaste && band != wasters.front()) break;
      const State worst = areas.worst();
      const bool repeats = std::exchange(advised, worst) == worst;
      add({FindingKind::waste,
           waste_sentence(band, share),
           repeats ? "" : std::string(cure_for(heap_, band)),
           {band},
           worst});
    }
  }

  [[nodiscard]] std::string waste_sentence(Index band, double share) const {
    const BandFigures& figures = heap_.figures[band];
    const State worst = figures.states.worst();
    const std::string size = show_bytes(static_cast<double>(figures.peak_bytes));
    const std::string_view degree = figures.states[worst] >= 0.95 * figures.byte_seconds ? "all"
                                    : figures.states[worst] >= 0.5 * figures.byte_seconds
                                        ? "mostly"
                                        : "partly";
    return fmt::format("{} {} {}, {} {}. That wastes {} of {} byte-seconds.", named(band),
                       heap_.grouping.view == View::retainer ? "holds up to" : "reaches", size,
                       degree, waste_word(heap_, worst), show_share(share),
                       heap_.states.is_all() ? "all" : "these");
  }

  // The bands that did most of a rise into the peak, or of a fall from it.
  [[nodiscard]] std::vector<Index> movers(std::int64_t BandFigures::*foot, double total) const {
    const auto moved = [foot](const BandFigures& band) {
      return static_cast<double>(band.bytes_at_peak - band.*foot);
    };
    std::vector<Index> bands = largest(heap_, 2, moved);
    if (bands.size() > 1 && moved(heap_.figures[bands[1]]) < 0.1 * total) bands.pop_back();
    return bands;
  }

  // ": A +3 MB, B +1 MB", or ", from A".
  [[nodiscard]] std::string blame(const std::vector<Index>& bands, std::int64_t BandFigures::*foot,
                                  double total) const {
    std::vector<std::string> parts;
    for (const Index band : bands) {
      const auto moved =
          static_cast<double>(heap_.figures[band].bytes_at_peak - heap_.figures[band].*foot);
      if (bands.size() == 1 && std::abs(moved / std::abs(total) - 1) < 0.1)
        return ", from " + named(band);
      parts.push_back(fmt::format("{} {}", named(band), show_change(std::copysign(moved, total))));
    }
    return fmt::format(": {}", fmt::join(parts, ", "));
  }

  void add_peak() {
    const auto peak = static_cast<double>(heap_.peak_bytes);
    const double rise = peak - static_cast<double>(heap_.totals[heap_.rise_start]);
    const double fall = peak - static_cast<double>(heap_.totals[heap_.fall_end]);
    Finding finding{.kind = FindingKind::peak, .time = heap_.peak_time};
    finding.text = fmt::format("{} at {}", show_bytes(peak), show_seconds(heap_.peak_time));
    if (!report_.peak_phase.empty()) {
      finding.text += report_.peak_in_phase ? fmt::format(", during {}", report_.peak_phase)
                                            : fmt::format(", after \"{}\"", report_.peak_phase);
    }
    if (rise >= 0.1 * peak) {
      finding.bands = movers(&BandFigures::bytes_before, rise);
      finding.text += fmt::format(". Up {} since {}{}.", show_bytes(rise),
                                  show_seconds(heap_.time_of(profile_, heap_.rise_start)),
                                  blame(finding.bands, &BandFigures::bytes_before, rise));
    } else {
      finding.bands = largest(heap_, 1, [](const BandFigures& band) {
        return static_cast<double>(band.bytes_at_peak);
      });
      const Index band = finding.bands.front();
      finding.text += fmt::format(
          ". The largest part, {}, is {}.",
          show_share(static_cast<double>(heap_.figures[band].bytes_at_peak) / peak), named(band));
    }
    if (fall >= 0.1 * peak) {
      const std::vector<Index> fallen = movers(&BandFigures::bytes_after, fall);
      const bool same = fallen.size() == 1 && fallen == finding.bands;
      finding.text += fmt::format(" Down {} by {}{}.", show_bytes(fall),
                                  show_seconds(heap_.time_of(profile_, heap_.fall_end)),
                                  same ? "" : blame(fallen, &BandFigures::bytes_after, -fall));
      std::ranges::copy_if(fallen, std::back_inserter(finding.bands), [&](Index band) {
        return std::ranges::count(finding.bands, band) == 0;
      });
    }
    if (static_cast<double>(heap_.high_water) > 1.2 * peak + 3 * heap_.peak_error) {
      finding.advice = fmt::format(
          "Between censuses it reached {}, before {}; a shorter -i would show what that was.",
          show_bytes(static_cast<double>(heap_.high_water)), show_seconds(heap_.high_water_time));
    }
    add(std::move(finding));
  }

  [[nodiscard]] std::string_view gap_cause() const {
    if (!profile_.is_dragnet()) {
      return "A copying collector needs up to three times the live data. Beyond that, look at the "
             "nursery (-A times -N), pinned byte strings and foreign memory.";
    }
    if (!profile_.is_native())
      return "The rest is stacks, free slabs, and memory that C++ code allocates for itself.";
    const std::string_view command =
        std::string_view(profile_.job).substr(0, profile_.job.find(' '));
    const std::string_view program = command.substr(command.find_last_of('/') + 1);
    if (program.starts_with("python"))
      return "Python keeps small objects in its own pool; run with PYTHONMALLOC=malloc to see "
             "them.";
    if (program == "node" || program == "nodejs" || program == "java" ||
        program.starts_with("ruby")) {
      return "This runtime keeps its objects in its own collected heap, which malloc does not see.";
    }
    return "Likely a private pool or mapped files, which malloc does not see; or freed memory that "
           "the allocator has not returned.";
  }

  void add_gap() {
    const Footprint footprint = footprint_of(report_);
    std::int64_t live = 0;
    for (const Census& census :
         std::span(profile_.censuses).subspan(heap_.first, heap_.totals.size())) {
      live = std::max({live, census.live, census.high_water});
    }
    for (const Reading& reading : profile_.heap_live.readings())
      live = std::max(live, reading.bytes);
    // GHC's profiling headers and copying collector make a wide gap normal.
    const std::int64_t normal = profile_.is_native() ? 2 : 4;
    if (heap_.totals.empty() || footprint.bytes < normal * live + kNotableGap) return;
    add({FindingKind::memory,
         fmt::format("The {} reaches {}, but live data only {}.", footprint.name,
                     show_bytes(static_cast<double>(footprint.bytes)),
                     show_bytes(static_cast<double>(live))),
         std::string(gap_cause())});
  }

  const Report& report_;
  const Profile& profile_;
  const HeapAnalysis& heap_;
  std::vector<Finding>& findings_;
};

}  // namespace

void add_heap_findings(const Report& report, std::vector<Finding>& findings) {
  HeapFindings(report, findings).add_all();
}

std::string mention(std::string_view name, std::string_view location) {
  constexpr std::size_t kLongestName = 60;
  const std::string shown = keep_start(printable(name), kLongestName);
  return location.empty() ? shown : fmt::format("{} ({})", shown, short_location(location));
}

std::string_view usual_cure(State state) {
  if (state == State::lag) return "It is built long before its first use: build it later.";
  if (state == State::drag) return "It is kept long after its last use: release it sooner.";
  return "It is never used: don't build it.";
}

std::string_view cure_for(const HeapAnalysis& heap, Index band) {
  const State worst = heap.figures[band].states.worst();
  if (heap.grouping.view == View::retainer)
    return "It keeps alive what is not being used: force it sooner if it is a thunk, or hold less.";
  if (worst == State::lag && heap.figures[band].is_mostly_thunks())
    return "These thunks wait long to be forced: evaluate them at once, or build them later.";
  return usual_cure(worst);
}

std::string_view waste_word(const HeapAnalysis& heap, State state) {
  if (heap.grouping.layer == Layer::cells) return name_of(state);
  return state == State::drag ? "idle" : "unused";
}

Footprint footprint_of(const Report& report) {
  Footprint resident{0, "resident memory"};
  for (const Census& census : report.profile.censuses) {
    if (report.selection.covers(census.time))
      resident.bytes = std::max(resident.bytes, census.resident);
  }
  if (resident.bytes > 0) return resident;
  Footprint heap{0, "heap size"};
  for (const Reading& reading : report.profile.heap_size.readings()) {
    if (report.selection.covers(reading.time)) heap.bytes = std::max(heap.bytes, reading.bytes);
  }
  return heap;
}

}  // namespace dragnet::report
