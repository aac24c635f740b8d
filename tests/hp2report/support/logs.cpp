#include "tests/hp2report/support/logs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace dragnet::test {

Fields& Fields::big_endian(std::uint64_t number, int size) {
  while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  return *this;
}

Log::Log() {
  Fields header;
  header.raw("hdrbhetb");
  for (const format::EventType& type : format::kEventTypes) {
    header.z("etb").u16(static_cast<std::uint16_t>(type.id)).u16(type.size).u32(0).u32(0).z("ete");
  }
  bytes_ = header.raw("hetehdredatb").bytes;
}

Log& Log::on(std::uint16_t capability) {
  return add(Event::block_marker, 0, Fields().u32(0xFFFFFFFF).u64(0).u16(capability));
}

Log& Log::add(Event id, double seconds, const Fields& fields) {
  const auto* type = std::ranges::find(format::kEventTypes, id, &format::EventType::id);
  Fields event;
  event.u16(static_cast<std::uint16_t>(id)).u64(std::llround(seconds * 1e9));
  std::string payload = fields.bytes;
  if (type->size == format::kVariableSize) {
    event.u16(payload.size());
  } else {
    payload.resize(type->size);
  }
  bytes_ += event.raw(payload).bytes;
  return *this;
}

Log& Log::heap_profile(format::Breakdown breakdown, std::string_view biography_filter) {
  Fields fields;
  fields.u8(0)
      .u64(100'000'000)
      .u32(static_cast<std::uint32_t>(breakdown))
      .raw(std::string(6, '\0'));
  return add(Event::heap_prof_begin, 0, fields.z(biography_filter));
}

Log& Log::cost_centre(std::uint32_t id, std::string_view label, std::string_view module,
                      std::string_view location) {
  return add(Event::cost_centre, 0, Fields().u32(id).z(label).z(module).z(location).u8(0));
}

Log& Log::ipe(std::uint64_t address, std::string_view label, std::string_view location,
              std::string_view module, int closure_type) {
  Fields fields;
  fields.u64(address).z("table_info").z(std::to_string(closure_type)).z("Int");
  return add(Event::ipe, 0, fields.z(label).z(module).z(location));
}

Log& Log::census(double seconds, const std::map<std::string, std::uint64_t>& bands) {
  add(Event::sample_begin, seconds);
  for (const auto& [label, bytes] : bands)
    add(Event::sample_string, seconds, Fields().u8(0).u64(bytes).z(label));
  return add(Event::sample_end, seconds);
}

std::string hp_file(const Curves& curves, std::string_view flags,
                    const std::vector<double>& times) {
  std::string text = fmt::format(
      "JOB \"test +RTS {}\"\nDATE \"Fri Jan  1 00:00 2027\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT "
      "\"bytes\"\nBEGIN_SAMPLE 0.0\nEND_SAMPLE 0.0\n",
      flags);
  double time = 0;
  for (std::size_t census = 0; census < curves.begin()->second.size(); ++census) {
    time = times.empty() ? time + 1 : times[census];
    text += fmt::format("BEGIN_SAMPLE {:.6f}\n", time);
    for (const auto& [label, bytes] : curves) {
      if (bytes[census] >= 1) text += fmt::format("{}\t{:.0f}\n", label, bytes[census]);
    }
    text += fmt::format("END_SAMPLE {:.6f}\n", time);
  }
  return text + fmt::format("BEGIN_SAMPLE {0:.6f}\nEND_SAMPLE {0:.6f}\n", time);
}

}  // namespace dragnet::test
