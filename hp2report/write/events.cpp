#include "hp2report/write/events.hpp"

#include "hp2report/base/refusal.hpp"
#include "hp2report/read/readers.hpp"
#include "hp2report/read/schedule_events.hpp"
#include "hp2report/write/event_text.hpp"

namespace dragnet::report {
namespace {

// Lines that have one time, and lie together on the tape.
struct Stretch {
  std::uint64_t nanoseconds = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};
using StretchSpool = SortedSpool<Stretch, &Stretch::nanoseconds>;

constexpr std::uint64_t kLongestCopy = 1 << 16;

}  // namespace

std::string write_events(Input& input, const Selection& selection, Output& out) {
  if (detect_format(input) != FileFormat::eventlog)
    throw Refusal("it is not an eventlog, so it has no events");
  EventStream stream(input);
  Tape lines;
  StretchSpool order;
  Stretch stretch;
  std::string line;
  std::string stamp;
  RawEvent stamped;
  const bool filtered = !selection.grouping.match.empty() || !selection.grouping.exclude.empty();
  std::string damage = stream.for_each([&](const RawEvent& event) {
    if (!selection.covers(static_cast<double>(event.nanoseconds) / 1e9)) return;
    if (stamp.empty() || event.nanoseconds != stamped.nanoseconds ||
        event.capability != stamped.capability) {
      stamped = event;
      stamp = fmt::format(
          "{:4}.{:09} {:>3} ", event.nanoseconds / 1'000'000'000, event.nanoseconds % 1'000'000'000,
          event.capability == format::kNoCapability ? "-" : std::to_string(event.capability));
    }
    describe_event(modernised(event, stream), stream.description(event.id), line = stamp);
    if (filtered && !passes(selection.grouping, {line})) return;
    if (event.nanoseconds != stretch.nanoseconds || stretch.size >= kLongestCopy) {
      order.add(std::exchange(stretch, {event.nanoseconds, lines.size(), 0}));
    }
    lines.append(line += '\n');
    stretch.size += line.size();
  });
  order.add(stretch);
  order.seal();

  std::string scratch;
  Stretch pending;
  const auto copy_pending = [&] { out.write(lines.read(pending.offset, pending.size, scratch)); };
  StretchSpool::Cursor(order).advance_to(~std::uint64_t{0}, [&](const Stretch& next) {
    if (next.offset == pending.offset + pending.size && pending.size < kLongestCopy) {
      pending.size += next.size;
      return;
    }
    copy_pending();
    pending = next;
  });
  copy_pending();
  return damage;
}

}  // namespace dragnet::report
