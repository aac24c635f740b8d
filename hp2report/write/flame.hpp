// A report as a tree of frames with several measures, for pprof and folded stacks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hp2report/analysis/report.hpp"

namespace dragnet::report {

struct FlameMeasure {
  std::string_view name;  // for --measure
  std::string_view pprof_type;
  std::string_view unit;
  std::vector<std::int64_t> own{};  // by node
};

struct FlameNode {
  Index parent = kNone;
  Index frame = 0;
};

// The profile's stacks, with the view's bands as leaves where they add something.
struct Flame {
  std::vector<CostCentre> frames;
  std::vector<FlameNode> nodes;
  std::vector<FlameMeasure> measures;

  // The first for an empty name. Refuses one that the report lacks.
  [[nodiscard]] const FlameMeasure& measure(std::string_view name) const;
};

Flame make_flame(const Report& report);

}  // namespace dragnet::report
