// The runtime's own closures and frames, which have no place in the program's source.
#pragma once

#include "runtime/process.hpp"

namespace dragnet::runtime {

template <const Info& Table>
Site& builtin_site() {
  return SiteOf<Table>::get();
}

inline constexpr Where kStopWhere{{nullptr, 0, "stop"}, nullptr};
inline constexpr Info kStopFrame{&kStopWhere, nullptr, Kind::stop_frame};

inline constexpr Where kUnderflowWhere{{nullptr, 0, "underflow"}, nullptr};
inline constexpr Info kUnderflowFrame{&kUnderflowWhere, nullptr, Kind::underflow_frame};

}  // namespace dragnet::runtime
