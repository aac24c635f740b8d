#include "hp2report/read/event_stream.hpp"

#include <algorithm>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"

namespace dragnet::report {
namespace {

std::string_view take_from_header(Input& input, std::size_t bytes) {
  if (bytes > format::kMaxPayload) {
    throw Refusal("the eventlog's header is damaged at byte {}", input.offset());
  }
  if (!input.fill(bytes)) {
    throw Refusal("the eventlog is cut short inside its header, before any event{}{}",
                  input.trouble().empty() ? "" : ": ", input.trouble());
  }
  const std::string_view taken = input.window().substr(0, bytes);
  input.consume(bytes);
  return taken;
}

void expect_in_header(Input& input, std::string_view marker) {
  const std::uint64_t offset = input.offset();
  if (take_from_header(input, marker.size()) != marker) {
    throw Refusal("the eventlog's header is damaged at byte {}; was it copied as text?", offset);
  }
}

}  // namespace

EventStream::EventStream(Input& input) : input_(input) {
  using namespace std::string_view_literals;
  expect_in_header(input, "hdrbhetb");
  while (input.peek(4).starts_with("etb\0"sv)) {
    input.consume(4);
    declare_event_type();
    expect_in_header(input, "ete\0"sv);
  }
  expect_in_header(input, "hetehdredatb");
}

void EventStream::declare_event_type() {
  Payload entry(take_from_header(input_, 8));
  const std::uint16_t id = entry.u16();
  const std::uint16_t size = entry.u16();
  descriptions_[id] = take_from_header(input_, entry.u32()).substr(0, 200);
  take_from_header(input_, Payload(take_from_header(input_, 4)).u32());
  if (id == format::kEndOfData) return;
  sizes_.resize(std::max<std::size_t>(sizes_.size(), id + 1), kUndeclared);
  sizes_[id] = size;
}

// Some GHC releases declare one byte more than the address and six strings that they write.
std::size_t EventStream::true_ipe_size(std::string_view payload) {
  Payload fields(payload);
  fields.u64();
  for (int field = 0; field < 6; ++field) fields.z();
  return payload.size() - (fields.rest().size() == 1 ? 1 : 0);
}

void EventStream::begin_block(std::string_view marker) {
  Payload fields(marker);
  const std::uint32_t size = fields.u32();
  fields.u64();
  const std::uint16_t capability = fields.u16();
  capability_ = fields.ok() ? capability : format::kNoCapability;
  // A block that was never closed has no size yet.
  block_end_ = size == 0 ? ~std::uint64_t{0} : input_.offset() + size;
}

void EventStream::fail_on_undeclared(std::uint16_t id) {
  throw Damage(fmt::format("event type {} is not declared, so its length is unknown", id));
}

std::string EventStream::why_it_ends() const {
  if (!input_.trouble().empty()) return input_.trouble();
  return fmt::format("the log ends {}; the program was killed or is still running",
                     input_.window().empty() ? "without its end marker" : "inside an event");
}

std::string EventStream::located(std::string_view cause) const {
  return fmt::format("byte {}: {}", show_count(input_.offset()), cause);
}

}  // namespace dragnet::report
