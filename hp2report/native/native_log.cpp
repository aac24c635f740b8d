#include "hp2report/native/native_log.hpp"

#include <algorithm>

#include "hp2report/read/payload.hpp"
#include "profiler/format/rows.hpp"

namespace dragnet::report::native {
namespace {

FrameName read_frame_name(Payload& payload) {
  FrameName name;
  name.detail = std::min(static_cast<Detail>(payload.u8()), Detail::source_lines);
  name.function_start = payload.u64();
  for (unsigned count = payload.u8(); count > 0; --count) {
    Call call{std::string(payload.z()), std::string(payload.z()), payload.u32(), payload.u32()};
    if (payload.ok()) name.calls.push_back(std::move(call));
  }
  return name;
}

}  // namespace

// A damaged event costs names, never bytes, so what can be read of it is kept.
NativeLog read_native_log(const Profile& profile) {
  namespace events = format::native;
  NativeLog log;
  profile.native_events.for_each([&](const RawEvent& event) {
    Payload payload(event.payload);
    const format::Event id{event.id};
    if (id == events::kModule) {
      const std::uint32_t module = payload.u32();
      log.modules.try_emplace(module, Module{std::string(payload.z()), std::string(payload.z()),
                                             std::string(payload.z())});
    } else if (id == events::kFrameRows) {
      std::ignore = format::read_rows<events::FrameRow>(event.payload, [&](const auto& row) {
        if (!log.modules.contains(row.module)) return;
        log.frames[row.cost_centre] = {row.module, static_cast<std::uint64_t>(row.address)};
      });
    } else if (id == events::kFrameName) {
      const auto frame = log.frames.find(payload.u32());
      if (frame != log.frames.end()) frame->second.name = read_frame_name(payload);
    } else if (id == events::kLastTouchRows) {
      std::ignore = format::read_rows<events::LastTouchRow>(
          event.payload, [&](const auto& row) { log.last_touches.push_back(row); });
    } else if (id == events::kPhase) {
      const std::uint32_t phase = payload.u32();
      log.phases[phase] = payload.z();
    }
  });
  return log;
}

}  // namespace dragnet::report::native
