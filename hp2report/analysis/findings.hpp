// Says in sentences what the figures show. docs/hp2report.md lists when each is said.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hp2report/analysis/report.hpp"

namespace dragnet::report {

void add_heap_findings(const Report& report, std::vector<Finding>& findings);
// Time, parallelism, and what the file lacks.
void add_run_findings(const Report& report, std::vector<Finding>& findings);

// "countPath (Agg.hs:37)".
std::string mention(std::string_view name, std::string_view location);

std::string_view usual_cure(State state);
std::string_view cure_for(const HeapAnalysis& heap, Index band);
// "drag"; but a retainer's bytes are "idle" or "unused", since no later use corrects them.
std::string_view waste_word(const HeapAnalysis& heap, State state);

// What the process or its runtime held at most, and what that figure is called; 0 if unknown.
struct Footprint {
  std::int64_t bytes = 0;
  std::string_view name;
};
Footprint footprint_of(const Report& report);

}  // namespace dragnet::report
