#include "hp2report/read/schedule_events.hpp"

#include "hp2report/read/limits.hpp"

namespace dragnet::report {

RawEvent modernised(RawEvent event, const EventStream& stream) {
  using format::Event;
  constexpr std::uint16_t kOldInternString = 39;
  if (!stream.is_variable(kOldInternString)) return event;
  const auto becomes = [&event](Event id, std::size_t dropped = 0) {
    event.id = static_cast<std::uint16_t>(id);
    event.payload.remove_prefix(std::min(dropped, event.payload.size()));
    return event;
  };
  switch (event.id) {
    case 5:
      return becomes(Event::conj_spark_run, 4);
    case 6:
      return becomes(Event::conj_spark_steal, 4);
    case 38:
      return becomes(Event{139});
    case kOldInternString:
      return becomes(Event::intern_string);
    case 40:
      return becomes(Event{113});
    case 41:
      return becomes(Event{108});
    case 42:
      return becomes(Event::conj_spark_create);
    default:
      return event;
  }
}

ScheduleEvents::Capability& ScheduleEvents::capability(std::uint16_t number) {
  if (number >= limits::kCapabilities)
    throw Damage(fmt::format("there is no capability {}", number));
  if (number >= capabilities_.size()) capabilities_.resize(number + 1);
  capabilities_[number].seen = true;
  return capabilities_[number];
}

void ScheduleEvents::take(const RawEvent& event) {
  // Servers label a thread for each request, and only the trace shows labels.
  constexpr std::size_t kMaxThreadLabels = 100'000;
  Payload fields(event.payload);
  switch (static_cast<format::Event>(event.id)) {
    case format::Event::intern_string:
      if (event.payload.size() >= 4) {
        limits::require_room(schedule_.names.size(), limits::kDefinitions, "interned strings");
        const std::size_t length = event.payload.size() - 4;
        schedule_.names[load_big_endian<std::uint32_t>(&event.payload[length])] =
            Payload(event.payload.substr(0, length)).z();
      }
      return;
    case format::Event::thread_label:
      if (schedule_.thread_labels.size() < kMaxThreadLabels) {
        const std::uint32_t thread = fields.u32();
        schedule_.thread_labels[thread] = fields.z().substr(0, 200);
      }
      return;
    case format::Event::cap_create:
      capability(fields.u16());
      return;
    default:
      if (event.capability != format::kNoCapability) take_on_capability(event);
  }
}

void ScheduleEvents::take_on_capability(const RawEvent& event) {
  using format::Event;
  Payload fields(event.payload);
  const auto record = [&](Step step, std::uint64_t subject = 0, std::uint32_t detail = 0) {
    capability(event.capability);
    if (fields.ok())
      schedule_.events.add({event.nanoseconds, subject, detail, event.capability, step});
  };
  const auto record_pair = [&](Step step) {
    const std::uint64_t subject = fields.u64();
    record(step, subject, fields.u32());
  };
  const auto sparks = [&]() -> SparkFates& { return capability(event.capability).counted; };
  switch (static_cast<Event>(event.id)) {
    case Event::run_thread:
      return record(Step::run_thread, fields.u32());
    case Event::stop_thread: {
      const std::uint32_t thread = fields.u32();
      return record(Step::stop_thread, thread, fields.u16());
    }
    case Event::gc_start:
      return record(Step::gc_start);
    case Event::gc_end:
      return record(Step::gc_end);
    case Event::start_par_conj:
      return record_pair(Step::conjunction_start);
    case Event::end_par_conj:
      return record(Step::conjunction_end, fields.u64());
    case Event::end_par_conjunct:
      return record(Step::conjunct_end, fields.u64());
    case Event::future_create:
      return record_pair(Step::future_create);
    case Event::future_wait_suspended:
      return record(Step::future_wait, fields.u64());
    case Event::future_signal:
      return record(Step::future_signal, fields.u64());
    case Event::conj_spark_create:
      record_pair(Step::spark_create);
      [[fallthrough]];
    case Event::spark_create:
      ++sparks().created;
      return;
    case Event::conj_spark_run:
      record(Step::spark_run, 0, fields.u32());
      [[fallthrough]];
    case Event::spark_run:
      ++sparks().converted;
      return;
    case Event::conj_spark_steal:
      fields.u16();
      record(Step::spark_steal, 0, fields.u32());
      [[fallthrough]];
    case Event::spark_steal:
      ++sparks().converted;
      ++sparks().stolen;
      return;
    case Event::spark_dud:
      ++sparks().dud;
      return;
    case Event::spark_overflow:
      ++sparks().overflowed;
      return;
    case Event::spark_fizzle:
      ++sparks().fizzled;
      return;
    case Event::spark_gc:
      ++sparks().collected;
      return;
    case Event::spark_counters: {
      SparkFates& stated = capability(event.capability).stated;
      for (std::uint64_t* counter :
           {&stated.created, &stated.dud, &stated.overflowed, &stated.converted, &stated.collected,
            &stated.fizzled, &stated.remaining}) {
        *counter = fields.u64();
      }
      return;
    }
    default:
      return;
  }
}

void ScheduleEvents::finish() {
  schedule_.events.seal();
  for (std::size_t number = 0; number < capabilities_.size(); ++number) {
    const auto& [seen, counted, stated] = capabilities_[number];
    if (!seen) continue;
    // Counters lag behind in a log that was cut short, and single events may be off.
    SparkFates& fates = schedule_.capabilities[static_cast<std::uint16_t>(number)];
    for (const auto& [name, count] : kSparkFates)
      fates.*count = std::max(counted.*count, stated.*count);
  }
}

}  // namespace dragnet::report
