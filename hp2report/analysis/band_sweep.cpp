#include "hp2report/analysis/band_sweep.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hp2report/analysis/leak.hpp"
#include "hp2report/analysis/timeline.hpp"
#include "hp2report/model/playback.hpp"

namespace dragnet::report {
namespace {

// Sums over all censuses before some position. With them a band's sums over any stretch in which
// it stood still take constant time, so a band costs nothing at a census where it did not change.
struct Elapsed {
  double seconds = 0;  // of weights
  double x = 0;        // of progress
  double xx = 0;
  double weighted_x = 0;  // of times
  double weighted_xx = 0;
};

struct Sums {
  double y = 0;
  double xy = 0;
  double yy = 0;
  double steps = 0;
  double fallen = 0;
  double weighted_y = 0;  // byte-seconds
  double weighted_xy = 0;

  void step(double change) {
    steps += change * change;
    fallen += (std::abs(change) - change) / 2;  // without a branch, which noise would defeat
  }
  void add(const Sums& other, double sign) {
    *this = {y + sign * other.y,
             xy + sign * other.xy,
             yy + sign * other.yy,
             steps + sign * other.steps,
             fallen + sign * other.fallen,
             weighted_y + sign * other.weighted_y,
             weighted_xy + sign * other.weighted_xy};
  }
};

struct Tally {
  std::int64_t bytes = 0;
  std::uint32_t since = 0;
  std::uint32_t peak_position = 0;
  std::int64_t peak = 0;
  std::int64_t floor = 0;  // of this window
  Sums sums;
};

class BandSweep {
 public:
  BandSweep(const Profile& profile, HeapAnalysis& heap)
      : profile_(profile),
        heap_(heap),
        bands_(static_cast<Index>(heap.grouping.bands.size())),
        playback_(profile, heap.grouping, heap.states),
        windows_(leak_windows(profile, heap)),
        judged_start_(windows_[warm_up_windows(windows_.size())]),
        tallies_(bands_),
        biographies_(profile.has_biography ? bands_ : 0),
        floors_(bands_ * windows_.size()),
        steady_(bands_),
        judged_(bands_),
        end_variances_(bands_) {
    heap.figures.resize(bands_);
    const std::vector<double> weights = census_weights(profile);
    elapsed_.reserve(heap.totals.size() + 1);
    elapsed_.emplace_back();
    for (std::size_t at = 0; at < heap.totals.size(); ++at) {
      const Elapsed before = elapsed_.back();
      const double x = x_of(at);
      const double t = seconds_of(at);
      const double weight = weights[heap.first + at];
      elapsed_.push_back({before.seconds + weight, before.x + x, before.xx + x * x,
                          before.weighted_x + weight * t, before.weighted_xx + weight * t * t});
    }
  }

  void run() {
    if (heap_.first > 0) {
      playback_.advance_to(heap_.first - 1);
      add_allocation(-1);
    }
    const auto count = static_cast<std::uint32_t>(heap_.totals.size());
    for (std::uint32_t at = 0; at < count; ++at) {
      cross_into(at);
      playback_.advance_to(heap_.first + at);
      if (at == 0) {
        for (Index band = 0; band < bands_; ++band) take(band, at);
      } else {
        for (const Index band : playback_.changed()) take(band, at);
      }
      observe(at);
    }
    cross_into(count);
    settle_all(count);
    add_allocation(+1);
    conclude();
  }

 private:
  [[nodiscard]] double x_of(std::size_t at) const {
    return heap_.progress_of(profile_, at) - heap_.progress_of(profile_, 0);
  }
  [[nodiscard]] double seconds_of(std::size_t at) const {
    return heap_.time_of(profile_, at) - heap_.time_of(profile_, 0);
  }

  // Adds the censuses from the band's last change up to `until`.
  void settle(Index band, std::uint32_t until) {
    Tally& tally = tallies_[band];
    const auto bytes = static_cast<double>(tally.bytes);
    const double seconds = elapsed_[until].seconds - elapsed_[tally.since].seconds;
    const double sum = bytes * (until - tally.since);
    tally.sums.weighted_y += bytes * seconds;
    tally.sums.weighted_xy +=
        bytes * (elapsed_[until].weighted_x - elapsed_[tally.since].weighted_x);
    tally.sums.y += sum;
    tally.sums.yy += sum * bytes;
    tally.sums.xy += bytes * (elapsed_[until].x - elapsed_[tally.since].x);
    tally.since = until;
    if (biographies_.empty()) return;
    for (const State state : kStates) {
      heap_.figures[band].states.areas[index_of(state)] +=
          static_cast<double>(bytes_in(biographies_[band], state)) * seconds;
    }
  }

  void settle_all(std::uint32_t until) {
    for (Index band = 0; band < bands_; ++band) settle(band, until);
  }

  void take(Index band, std::uint32_t at) {
    settle(band, at);
    Tally& tally = tallies_[band];
    const std::int64_t before = std::exchange(tally.bytes, playback_.live(band));
    if (at > judged_start_) tally.sums.step(static_cast<double>(tally.bytes - before));
    tally.floor = std::min(tally.floor, tally.bytes);
    if (tally.bytes > tally.peak) [[unlikely]] {
      tally.peak = tally.bytes;
      tally.peak_position = at;
      heap_.figures[band].peak_variance = playback_.variance(band);
    }
    if (!biographies_.empty()) biographies_[band] = playback_.biography(band);
  }

  // What ends or starts just before the census at `at`.
  void cross_into(std::uint32_t at) {
    const bool starts_window = window_ < windows_.size() && at == windows_[window_];
    if (!starts_window && at != heap_.steady_end) return;
    settle_all(at);
    for (Index band = 0; band < bands_; ++band) {
      const Tally& tally = tallies_[band];
      if (window_ > 0)
        floors_[band * windows_.size() + window_ - 1] = static_cast<double>(tally.floor);
      if (at == heap_.steady_start) steady_[band].add(tally.sums, -1);
      if (at == judged_start_) judged_[band].add(tally.sums, -1);
      if (at != heap_.steady_end) continue;
      steady_[band].add(tally.sums, +1);
      judged_[band].add(tally.sums, +1);
    }
  }

  void observe(std::uint32_t at) {
    if (window_ < windows_.size() && at == windows_[window_]) {
      ++window_;
      for (Tally& tally : tallies_) tally.floor = tally.bytes;
    }
    const auto note = [&](std::size_t landmark, std::int64_t BandFigures::*figure) {
      if (at != landmark) return;
      for (Index band = 0; band < bands_; ++band)
        heap_.figures[band].*figure = tallies_[band].bytes;
    };
    note(heap_.rise_start, &BandFigures::bytes_before);
    note(heap_.peak, &BandFigures::bytes_at_peak);
    note(heap_.fall_end, &BandFigures::bytes_after);
    note(heap_.steady_end - 1, &BandFigures::bytes_at_end);
    if (at == heap_.peak) observe_peak();
    if (at == heap_.steady_end - 1) {
      for (Index band = 0; band < bands_; ++band) end_variances_[band] = playback_.variance(band);
    }
  }

  void observe_peak() {
    for (Index series = 0; series < playback_.series().size(); ++series) {
      if (playback_.series().live(series) == 0) continue;
      playback_.for_each_share(series, [&](Index band, std::int64_t bytes) {
        const Index cell =
            heap_.grouping.layer == Layer::cells ? series : profile_.retained_parts[series].cell;
        if (holds_thunks(profile_, profile_.cells[cell]))
          heap_.figures[band].thunks_at_peak += bytes;
      });
    }
    double variance = 0;
    for (Index band = 0; band < bands_; ++band) {
      heap_.figures[band].error_at_peak = std::sqrt(playback_.variance(band));
      variance += playback_.variance(band);
    }
    heap_.peak_error = std::sqrt(variance);
  }

  void add_allocation(std::int64_t sign) {
    if (heap_.grouping.by_state) return;
    for (Index series = 0; series < playback_.series().size(); ++series) {
      const Index band = heap_.grouping.band_of[series];
      if (band == kNone) continue;
      std::int64_t& allocated = heap_.figures[band].allocated;
      if (__builtin_add_overflow(allocated, sign * playback_.series().allocated(series),
                                 &allocated))
        allocated = 0;
    }
  }

  [[nodiscard]] LineFit judged_fit(const Sums& sums) const {
    const Elapsed& before = elapsed_[judged_start_];
    const Elapsed& after = elapsed_[heap_.steady_end];
    return {static_cast<double>(heap_.steady_end - judged_start_),
            after.x - before.x,
            sums.y,
            after.xx - before.xx,
            sums.xy,
            sums.yy,
            sums.steps,
            sums.fallen};
  }

  // Censuses count by the time that they stand for, or a dense start would tilt a level band.
  [[nodiscard]] double trend_of(const Sums& steady) const {
    const Elapsed& before = elapsed_[heap_.steady_start];
    const Elapsed& after = elapsed_[heap_.steady_end];
    if (heap_.steady_end < heap_.steady_start + 2) return 0;
    return LineFit{after.seconds - before.seconds, after.weighted_x - before.weighted_x,
                   steady.weighted_y, after.weighted_xx - before.weighted_xx, steady.weighted_xy}
        .slope();
  }

  [[nodiscard]] double progress_per_second() const {
    const std::size_t last = heap_.steady_end - 1;
    const double seconds = seconds_of(last) - seconds_of(judged_start_);
    return seconds > 0 ? (x_of(last) - x_of(judged_start_)) / seconds : 0;
  }

  void conclude() {
    std::vector<double> times;
    for (const std::size_t start : windows_) times.push_back(x_of(start));
    const auto occurring =
        std::ranges::count_if(tallies_, [](const Tally& tally) { return tally.peak > 0; });
    const LeakContext context{static_cast<std::size_t>(occurring),
                              static_cast<double>(heap_.peak_bytes)};
    const auto count = static_cast<double>(heap_.totals.size());
    for (Index band = 0; band < bands_; ++band) {
      const Tally& tally = tallies_[band];
      BandFigures& figures = heap_.figures[band];
      figures.peak_bytes = tally.peak;
      figures.peak_time = heap_.time_of(profile_, tally.peak_position);
      figures.byte_seconds = tally.sums.weighted_y;
      figures.sum = tally.sums.y;
      figures.deviation =
          std::sqrt(std::max(0.0, tally.sums.yy / count - std::pow(tally.sums.y / count, 2)));
      figures.bytes_per_second = trend_of(steady_[band]);
      if (!heap_.can_judge_leaks) continue;
      const BandHistory history{times,
                                std::span(floors_).subspan(band * times.size(), times.size()),
                                judged_fit(judged_[band]), static_cast<double>(tally.peak),
                                std::sqrt(end_variances_[band])};
      if (const std::optional<Leak> leak = find_leak(history, context)) {
        figures.leaks = true;
        figures.bytes_per_second = leak->rate * progress_per_second();
        figures.growth = leak->growth;
      }
    }
    constexpr double kNearTheEnd = 0.9;
    const bool lasts = x_of(heap_.steady_end - 1) >= kNearTheEnd * x_of(heap_.shown_end - 1);
    heap_.still_growing = heap_.can_judge_leaks && lasts && total_grows(times);
  }

  [[nodiscard]] bool total_grows(std::span<const double> times) const {
    std::vector<double> floors;
    Sums sums;
    for (std::size_t at = heap_.steady_start; at < heap_.steady_end; ++at) {
      const auto bytes = static_cast<double>(heap_.totals[at]);
      if (floors.size() < windows_.size() && at == windows_[floors.size()]) floors.push_back(bytes);
      floors.back() = std::min(floors.back(), bytes);
      if (at >= judged_start_) sums.add({bytes, bytes * x_of(at), bytes * bytes}, +1);
      if (at > judged_start_) sums.step(bytes - static_cast<double>(heap_.totals[at - 1]));
    }
    const auto peak = static_cast<double>(heap_.peak_bytes);
    const auto leak =
        find_leak({times, floors, judged_fit(sums), peak, heap_.peak_error}, {1, peak});
    return leak && !leak->released;
  }

  const Profile& profile_;
  HeapAnalysis& heap_;
  Index bands_;
  BandPlayback playback_;
  std::vector<std::size_t> windows_;
  std::size_t window_ = 0;  // how many have started
  std::size_t judged_start_;
  std::vector<Elapsed> elapsed_;
  // By band.
  std::vector<Tally> tallies_;
  std::vector<Biography> biographies_;
  std::vector<double> floors_;
  std::vector<Sums> steady_;
  std::vector<Sums> judged_;
  std::vector<double> end_variances_;
};

}  // namespace

void sweep_bands(const Profile& profile, HeapAnalysis& heap) { BandSweep(profile, heap).run(); }

}  // namespace dragnet::report
