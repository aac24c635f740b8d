// The eventlog of GHC, Mercury and Dragnet.
#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <ctime>

#include "hp2report/model/grouping.hpp"
#include "hp2report/read/cell_events.hpp"
#include "hp2report/read/event_stream.hpp"
#include "hp2report/read/labels.hpp"
#include "hp2report/read/readers.hpp"
#include "hp2report/read/samples.hpp"
#include "hp2report/read/schedule_events.hpp"

namespace dragnet::report {
namespace {

using format::Event;

constexpr std::uint16_t kFirstNativeEvent = 320;

double seconds_in(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

View view_of(format::Breakdown breakdown) {
  constexpr View kViews[] = {View::label, View::stack,    View::module,    View::description,
                             View::type,  View::retainer, View::biography, View::closure_type,
                             View::site,  View::era};
  const auto code = static_cast<std::size_t>(breakdown);
  return code < std::size(kViews) ? kViews[code] : View::label;
}

// A stack's depth and ids, as one key.
std::string_view stack_key(const Payload& fields) {
  const std::string_view rest = fields.rest();
  const std::size_t size = rest.empty() ? 1 : 1 + 4 * static_cast<std::uint8_t>(rest[0]);
  if (!fields.ok() || rest.size() < size) throw Damage("a sample is shorter than its stack");
  return rest.substr(0, size);
}

class EventlogReader {
 public:
  EventlogReader(Input& input, Profile& profile)
      : input_(input),
        stream_(input),
        profile_(profile),
        definitions_(profile),
        samples_(profile),
        cells_(profile, definitions_),
        schedule_(profile.schedule) {
    // An id that is declared fixed instead of variable, or the reverse, means something else.
    for (const format::EventType& type : format::kEventTypes) {
      const auto id = static_cast<std::uint16_t>(type.id);
      misdeclared_[id] = stream_.is_variable(id) != (type.size == format::kVariableSize);
    }
  }

  void read() {
    std::uint64_t events = 0;
    std::uint64_t latest = 0;
    const bool plain_samples = !misdeclared_[static_cast<std::size_t>(Event::sample_string)];
    profile_.damage = stream_.for_each([&](const RawEvent& event) {
      if (static_cast<Event>(event.id) == Event::sample_string && plain_samples) {
        take_string_sample(event.payload);
      } else {
        take(event);
        latest = std::max(latest, event.nanoseconds);
      }
      ++events;
    });
    profile_.events = events;
    profile_.end_time = seconds_in(latest);
    profile_.finished = !profile_.truncated();
    finish();
  }

 private:
  void take_string_sample(std::string_view payload) {
    if (!samples_.is_open()) return;
    if (payload.size() < 10) throw Damage("a sample is too short");
    const std::string_view text = payload.substr(9);
    std::size_t length = 0;
    Index cell = samples_.expected_cell(text, '\0', length);
    if (cell == kNone) cell = samples_.cell_labelled(Payload(text).z());
    samples_.add(cell, load_big_endian<std::uint64_t>(&payload[1]));
  }

  void take_stack_sample(Payload& fields) {
    if (!samples_.is_open()) return;
    fields.u8();
    const std::uint64_t bytes = fields.u64();
    const std::string_view key = stack_key(fields);
    const Index cell = samples_.cell_keyed(key);
    if (profile_.cells[cell].stack == kNone) {
      profile_.cells[cell].stack = definitions_.stack_of(key.substr(1));
    }
    samples_.add(cell, bytes);
  }

  [[gnu::noinline]] void take(const RawEvent& logged) {
    const RawEvent event = modernised(logged, stream_);
    if (event.id == logged.id && event.id < kFirstNativeEvent && misdeclared_[event.id]) return;
    Payload fields(event.payload);
    switch (static_cast<Event>(event.id)) {
      case Event::sample_cost_centre:
        return take_stack_sample(fields);
      case Event::sample_begin:
        return begin_sample(event.nanoseconds);
      case Event::bio_sample_begin:
        fields.u64();
        timed_biography_ = true;
        return begin_sample(fields.u64());
      case Event::sample_end:
        return end_sample();
      case Event::heap_prof_begin:
      case Event::era_prof_begin:
        return take_heap_profile_begin(fields);
      case Event::cost_centre:
        return take_cost_centre(fields);
      case Event::ipe:
        ++profile_.ipe_records;
        return ipe_records_.add(event);
      case Event::time_prof_begin:
        tick_seconds_ = seconds_in(fields.u64());
        return;
      case Event::tick_sample:
        return take_tick(event.nanoseconds, fields);
      case Event::log_message:
      case Event::user_message:
      case Event::user_marker:
        return profile_.messages.add(event);
      case Event::heap_allocated:
      case Event::heap_size:
      case Event::heap_live:
        return take_gauge(event, fields);
      case Event::rts_identifier:
      case Event::program_args:
      case Event::wall_clock_time:
        return take_identity(static_cast<Event>(event.id), fields);
      case Event::dragnet_begin:
        return take_dragnet_begin(fields);
      default:
        if (event.id < static_cast<std::uint16_t>(Event::dragnet_begin))
          return schedule_.take(event);
        if (!profile_.is_dragnet()) return;
        return event.id < kFirstNativeEvent ? cells_.take(event)
                                            : profile_.native_events.add(event);
    }
  }

  void begin_sample(std::uint64_t nanoseconds) {
    end_sample();  // GHC had no event for the end before 8.10
    if (!profile_.is_dragnet()) samples_.begin(seconds_in(nanoseconds));
  }

  void end_sample() {
    if (samples_.is_open()) samples_.end();
  }

  void take_heap_profile_begin(Payload& fields) {
    fields.u8();
    profile_.interval = seconds_in(fields.u64());
    // GHC's -i0 takes a census at each collection.
    profile_.byte_clock |= fields.ok() && profile_.interval == 0;
    profile_.breakdown = view_of(static_cast<format::Breakdown>(fields.u32()));
    profile_.run_filters.clear();
    for (const char letter : std::string_view("mdycCrb")) note_filter(profile_, letter, fields.z());
  }

  void take_cost_centre(Payload& fields) {
    const std::uint32_t id = fields.u32();
    const std::string_view label = fields.z();
    const std::string_view module = fields.z();
    const std::string_view location = fields.z();
    if (fields.ok()) definitions_.define_cost_centre(id, label, module, location);
  }

  void take_tick(std::uint64_t nanoseconds, Payload& fields) {
    fields.u32();
    fields.u64();
    const std::string_view key = stack_key(fields);
    const auto [entry, fresh] = tick_stacks_.try_emplace(absl::string_view(key.data(), key.size()));
    if (fresh) entry->second = definitions_.stack_of(key.substr(1));
    ++profile_.stacks[entry->second].costs.ticks;
    profile_.ticks.add({nanoseconds, entry->second});
    ++ticks_;
  }

  void take_gauge(const RawEvent& event, Payload& fields) {
    fields.u32();
    const std::uint64_t bytes = fields.u64();
    if (!fields.ok() || bytes > limits::kBytes) return;
    const auto id = static_cast<Event>(event.id);
    if (id == Event::heap_allocated) {
      allocated_[event.capability] = bytes;
    } else {
      (id == Event::heap_size ? profile_.heap_size : profile_.heap_live)
          .add(event.nanoseconds, static_cast<std::int64_t>(bytes));
    }
  }

  void take_identity(Event id, Payload& fields) {
    fields.u32();
    if (id == Event::rts_identifier) {
      profile_.runtime = fields.z();
    } else if (id == Event::program_args) {
      profile_.job = fields.z();
      while (!fields.rest().empty()) profile_.job.append(1, ' ').append(fields.z());
    } else {
      const auto seconds = static_cast<std::time_t>(fields.u64());
      std::tm utc{};
      char date[64];
      if (gmtime_r(&seconds, &utc) == nullptr || utc.tm_year > 8000) return;
      profile_.date.assign(date, std::strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", &utc));
    }
  }

  void take_dragnet_begin(Payload& fields) {
    const std::uint16_t version = fields.u16();
    const auto heap = static_cast<format::HeapKind>(fields.u8());
    const std::uint32_t contents = fields.u32();
    if (!fields.ok() || profile_.is_dragnet()) return;
    if (samples_.is_open() || !profile_.censuses.empty()) {
      throw Damage("Dragnet's events begin after GHC's samples");
    }
    if (version > format::kVersion) {
      if (std::exchange(newer_version_, true)) return;
      profile_.warnings.push_back(fmt::format(
          "it has format version {}, from a later Dragnet; only GHC's events were read", version));
      return;
    }
    profile_.heap_kind = heap;
    profile_.has_biography = (contents & format::holds::biography) != 0;
    profile_.has_stacks = (contents & format::holds::stacks) != 0;
    profile_.has_retainers = (contents & format::holds::retainers) != 0;
    profile_.estimates = (contents & format::holds::estimates) != 0;
    profile_.byte_clock |= (contents & format::holds::byte_clock) != 0;
  }

  void finish_samples() {
    try {
      if (!profile_.truncated()) end_sample();
    } catch (const Damage& damage) {
      profile_.damage = fmt::format("the last census: {}", damage.what());
    }
    samples_.finish();
    for (Cell& cell : profile_.cells) {
      if (cell.stack == kNone) continue;
      cell.label = stack_name(profile_, cell.stack);
      profile_.breakdown = View::stack;
    }
    interpret_labels(profile_, definitions_);
    std::ranges::stable_sort(profile_.censuses, {}, &Census::time);
    if (!profile_.run_states.is_all() && !timed_biography_ && profile_.censuses.size() > 1) {
      double time = 0;
      for (Census& census : profile_.censuses)
        census.time = time += std::max(profile_.interval, 1e-3);
      profile_.warnings.emplace_back(
          "GHC logs no census times under a biography filter, so they are spaced by -i; the .hp "
          "file has the real ones");
    }
  }

  void finish() {
    for (const auto& [capability, bytes] : allocated_) profile_.allocated += bytes;
    profile_.is_dragnet() ? cells_.finish() : finish_samples();
    if (!profile_.sites.empty()) {
      ipe_records_.for_each(
          [this](const RawEvent& ipe) { definitions_.describe_site(ipe.payload); });
    }
    schedule_.finish();
    profile_.ticks.seal();
    if (ticks_ > 0) {
      const auto capabilities = std::max<std::size_t>(1, profile_.schedule.capabilities.size());
      TimeTotals& totals = profile_.time.emplace();
      totals.ticks = ticks_;
      totals.tick_seconds = tick_seconds_;
      totals.seconds =
          static_cast<double>(ticks_) * tick_seconds_ / static_cast<double>(capabilities);
      totals.nodes = profile_.stacks.size();
    }
    if (profile_.has_heap())
      profile_.end_time = std::max(profile_.end_time, profile_.censuses.back().time);
    if (!profile_.truncated() && input_.fill(1)) {
      profile_.warnings.push_back(
          fmt::format("{} follows the end marker, and was not read",
                      input_.peek(4).starts_with("hdrb") ? "another log" : "data"));
    }
  }

  Input& input_;
  EventStream stream_;
  Profile& profile_;
  Definitions definitions_;
  SampleRecorder samples_;
  CellEvents cells_;
  ScheduleEvents schedule_;
  std::array<bool, kFirstNativeEvent> misdeclared_{};
  // Most records name sites that no census has, and they can come first.
  EventSpool ipe_records_;
  absl::flat_hash_map<std::string, Index> tick_stacks_;
  absl::flat_hash_map<std::uint16_t, std::uint64_t> allocated_;
  std::uint64_t ticks_ = 0;
  double tick_seconds_ = 0;
  bool timed_biography_ = false;
  bool newer_version_ = false;
};

}  // namespace

void read_eventlog(Input& input, Profile& profile) { EventlogReader(input, profile).read(); }

}  // namespace dragnet::report
