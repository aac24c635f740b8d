// The events that only a native program's log has. Payloads are in docs/log-format-native.md.
#pragma once

#include <cstdint>

#include "profiler/format/events.hpp"

namespace dragnet::format::native {

inline constexpr Event kModule{320};
inline constexpr Event kFrameRows{321};
inline constexpr Event kFrameName{322};
inline constexpr Event kLastTouchRows{323};
inline constexpr Event kPhase{324};

inline constexpr EventType kEventTypes[] = {
    {kModule, kVariableSize, "Dragnet native module"},
    {kFrameRows, kVariableSize, "Dragnet native frames"},
    {kFrameName, kVariableSize, "Dragnet native frame name"},
    {kLastTouchRows, kVariableSize, "Dragnet memory touched as it was freed"},
    {kPhase, kVariableSize, "Dragnet phase name"},
};

// Code that no ELF file holds, such as a JIT compiler's. It needs no definition.
inline constexpr std::uint32_t kNoModule = 0;

// The call instruction that a cost centre stands for.
struct FrameRow {
  std::uint32_t cost_centre = 0;
  std::uint32_t module = kNoModule;
  std::int64_t address = 0;  // as the ELF file numbers it
};

// Bytes that sat idle and were then touched in the era of their free.
struct LastTouchRow {
  std::uint32_t cell = 0;
  std::int64_t bytes = 0;
  std::int64_t idle_milliseconds = 0;  // their mean
};

template <class Field>
void each_field(FrameRow& row, Field field) {
  field(row.cost_centre, row.module, row.address);
}
template <class Field>
void each_field(LastTouchRow& row, Field field) {
  field(row.cell, row.bytes, row.idle_milliseconds);
}

// A site is an innermost frame. Its address is the module's id above the frame's address.
constexpr std::uint64_t site_address(const FrameRow& frame) {
  return std::uint64_t{frame.module} << 40 | static_cast<std::uint64_t>(frame.address);
}

}  // namespace dragnet::format::native
