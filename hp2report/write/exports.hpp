// Files for other tools. Each refuses a report that has nothing of its kind.
#pragma once

#include <string_view>

#include "hp2report/analysis/diff.hpp"
#include "hp2report/analysis/report.hpp"
#include "hp2report/write/output.hpp"

namespace dragnet::report {

// One row for each band or cost centre.
void write_csv(const Report& report, Output& out);
void write_csv(const Diff& diff, Output& out);

// Every band at every census, exactly.
void write_census_csv(const Report& report, Output& out);
void write_hp(const Report& report, Output& out);

void write_svg(const Report& report, Output& out);

// An empty `measure` is the report's first. See flame.hpp.
void write_folded(const Report& report, std::string_view measure, Output& out);
void write_pprof(const Report& report, std::string_view measure, Output& out);

// Chrome's trace event format, which Perfetto opens.
void write_trace(const Report& report, Output& out);

// The report's heap, or a refusal that names `what` needed it.
const HeapAnalysis& heap_for(const Report& report, std::string_view what);

}  // namespace dragnet::report
