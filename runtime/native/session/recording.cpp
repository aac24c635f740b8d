#include "runtime/native/session/recording.hpp"

#include <charconv>
#include <cmath>

#include "profiler/format/native_events.hpp"
#include "profiler/output/text.hpp"

namespace dragnet::native {
namespace {

using profiler::log_text;
using profiler::Terminated;

constexpr std::size_t kMostCells = 1 << 17;
constexpr std::size_t kMostStacks = 1 << 19;
// A change in the heap that is too small for a census of its own.
constexpr std::int64_t kSlightChange = 128 << 10;

class StringWriter : public LogWriter {
 public:
  explicit StringWriter(std::string& text) : text_(text) {}
  std::error_code write(std::string_view bytes) noexcept override try {
    text_ += bytes;
    return {};
  } catch (const std::bad_alloc&) {
    return std::make_error_code(std::errc::not_enough_memory);
  }

 private:
  std::string& text_;
};

profiler::Settings settings_for(const Options& options, bool sees_touches) {
  profiler::Settings settings;
  settings.arguments = options.arguments;
  settings.heap = format::HeapKind::native;
  settings.contents = format::holds::stacks | format::holds::estimates |
                      (sees_touches ? format::holds::biography : 0);
  settings.interval = duration_cast<profiler::Time>(options.interval.value_or(kDefaultInterval));
  settings.max_cells = kMostCells;
  return settings;
}

std::string label_of(const Module& module, const Frame& frame) {
  if (frame.module == format::native::kNoModule) return module.name;
  char digits[16];
  char* const end = std::to_chars(digits, std::end(digits), frame.address, 16).ptr;
  return module.name + "+0x" + std::string(digits, end);
}

format::native::FrameRow row_of(const Frame& frame, profiler::CostCentreId centre) {
  return {centre, frame.module, static_cast<std::int64_t>(frame.address)};
}

std::int64_t weight_of(const Sample& sample, const WatchedPage& page) {
  return std::llround(static_cast<double>(sample.weight()) * page.share);
}

}  // namespace

Recording::Recording(const Options& options, const Frames& frames,
                     const std::optional<std::string>& why_blind)
    : frames_(frames),
      sees_touches_(!why_blind),
      will_be_named_(options.launched_pid.has_value()),
      profiler_(settings_for(options, sees_touches_)),
      ledger_(profiler_.add_ledger()) {
  profiler_.start_log(std::make_unique<StringWriter>(output_), "the log",
                      format::native::kEventTypes);
  for (const std::string& complaint : options.complaints) put_notice(complaint);
  if (why_blind) put_notice("This profile has no biography: " + *why_blind + ".");
}

void Recording::born(Sample& sample, bool inherited) {
  sample.cell = cell_of(sample);
  sample.size_in_ledger = sample.size;
  for (WatchedPage& page : sample.pages) {
    page.bytes = weight_of(sample, page);
    page.word =
        inherited ? tally().reborn(sample.cell, page.bytes) : tally().born(sample.cell, page.bytes);
    live_ += page.bytes;
  }
  count_variance(sample, 1);
  high_water_ = std::max(high_water_, live_);
}

void Recording::died(const Sample& sample) {
  for (const WatchedPage& page : sample.pages) {
    tally().died(sample.cell, page.word, page.bytes);
    live_ -= page.bytes;
  }
  count_variance(sample, -1);
}

void Recording::count_variance(const Sample& sample, double sign) {
  const double weight = static_cast<double>(sample.size_in_ledger) / sample.probability;
  tally().cells[sample.cell].variance += sign * weight * weight * (1 - sample.probability);
}

void Recording::reweigh(Sample& sample) {
  count_variance(sample, -1);
  sample.size_in_ledger = sample.size;
  count_variance(sample, 1);
  for (WatchedPage& page : sample.pages) {
    const std::int64_t extra = weight_of(sample, page) - page.bytes;
    tally().reweighed(sample.cell, page.word, extra);
    page.bytes += extra;
    live_ += extra;
  }
}

void Recording::touched_as_freed(const Sample& sample, const WatchedPage& page) {
  const std::chrono::duration<double, std::milli> idle = *sample.freed_at - page.active_at;
  LastTouches& touches = last_touches_[sample.cell];
  touches.bytes += page.bytes;
  touches.byte_milliseconds += static_cast<double>(page.bytes) * idle.count();
}

bool Recording::ends_a_peak(const Sample& dying) const {
  return live_ > highest_census_ + highest_census_ / 20 + kSlightChange &&
         live_ - dying.weight() < high_water_ - high_water_ / 50;
}

bool Recording::has_moved_since_census() const {
  return std::abs(live_ - last_census_) > last_census_ / 10 + kSlightChange;
}

void Recording::census(Samples& samples, std::int64_t resident) {
  std::vector<std::pair<detail::CellId, WatchedPage*>> building;
  for (auto& [address, sample] : samples) {
    if (sample.freed_at) continue;
    if (sample.size != sample.size_in_ledger) reweigh(sample);
    if (!sees_touches_) continue;
    for (WatchedPage& page : sample.pages) {
      if (!page.touched && sample.scanned) continue;
      page.word = tally().used(sample.cell, page.word, page.bytes);
      if (page.built) continue;
      building.emplace_back(sample.cell, &page);
      page.built = std::exchange(page.touched, false);
    }
  }
  put_own_events();
  profiler_.census({.high_water = high_water_, .resident = resident});
  // A signal can end the program at any time, and the number of samples bounds a batch.
  profiler_.flush_corrections();

  for (const auto& [cell, page] : building) {
    tally().died(cell, page->word, page->bytes);
    page->word = tally().reborn(cell, page->bytes);
  }
  last_census_ = high_water_ = live_;
  highest_census_ = std::max(highest_census_, live_);
}

// Recursion can make new stacks for ever. Shorter ones keep the profiler's memory flat.
detail::CellId Recording::cell_of(const Sample& sample) {
  profiler::Catalogue& catalogue = profiler_.catalogue();
  const double fullness =
      std::max(static_cast<double>(catalogue.cells().size()) / kMostCells,
               static_cast<double>(catalogue.stacks.nodes().size()) / kMostStacks);
  std::size_t depth = sample.stack.size();
  if (fullness > 0.5) {
    depth = std::min<std::size_t>(depth, fullness > 0.9 ? 1 : 8);
    if (!std::exchange(has_cut_stacks_, true)) {
      put_notice("The program has very many call stacks. Later ones keep only their inner calls.");
    }
  }
  profiler::StackId stack = profiler::builtin::main;
  while (depth > 0) stack = catalogue.stacks.child(stack, centre_of(sample.stack[--depth]));
  return catalogue.intern(
      profiler::Cell{stack, site_of(sample.stack.front()), sample.phase, !sees_touches_});
}

profiler::CostCentreId Recording::centre_of(FrameId frame) {
  if (frame >= centres_.size()) centres_.resize(frame + 1);
  if (centres_[frame] == 0) {
    const Module& module = frames_.modules()[frames_[frame].module];
    centres_[frame] =
        profiler_.catalogue().stacks.intern({label_of(module, frames_[frame]), module.name, ""});
    frames_to_define_.push_back(frame);
  }
  return centres_[frame];
}

profiler::SiteId Recording::site_of(FrameId frame) {
  if (const auto known = sites_.find(frame); known != sites_.end()) return known->second;
  const Module& module = frames_.modules()[frames_[frame].module];
  const std::string label = label_of(module, frames_[frame]);
  profiler::Site site{format::native::site_address(row_of(frames_[frame], 0)), label, "bytes",
                      "ARR_WORDS"};
  // Readers differ on which of two records for an address wins.
  if (!will_be_named_) site.provenance = {label, 0, "", label, module.name, ""};
  return sites_[frame] = profiler_.catalogue().intern(site);
}

void Recording::put_own_events() {
  profiler::Eventlog* const log = profiler_.log();
  if (log == nullptr) return;
  const profiler::Time now = profiler_.now();
  for (; next_module_ < frames_.modules().size(); ++next_module_) {
    const Module& module = frames_.modules()[next_module_];
    log->put(format::native::kModule, now, next_module_, Terminated{log_text(module.name)},
             Terminated{module.path}, Terminated{log_text(module.build_id)});
  }
  std::vector<format::native::FrameRow> frames;
  for (const FrameId frame : std::exchange(frames_to_define_, {})) {
    frames.push_back(row_of(frames_[frame], centres_[frame]));
  }
  log->put_rows(format::native::kFrameRows, now, frames);

  std::vector<format::native::LastTouchRow> touches;
  for (const auto& [cell, sum] : std::exchange(last_touches_, {})) {
    if (sum.bytes == 0) continue;
    touches.push_back(
        {cell, sum.bytes, std::llround(sum.byte_milliseconds / static_cast<double>(sum.bytes))});
  }
  log->put_rows(format::native::kLastTouchRows, now, touches);
}

void Recording::put_marker(std::string_view text) {
  profiler_.put_text(format::Event::user_marker, text);
}

void Recording::put_notice(std::string_view text) {
  profiler_.put_text(format::Event::notice, text);
}

void Recording::put_phase(std::uint32_t phase, std::string_view name) {
  if (profiler::Eventlog* const log = profiler_.log()) {
    log->put(format::native::kPhase, profiler_.now(), phase, Terminated{log_text(name)});
  }
}

std::string Recording::take_output() {
  if (profiler::Eventlog* const log = profiler_.log()) log->flush();
  return std::exchange(output_, {});
}

}  // namespace dragnet::native
