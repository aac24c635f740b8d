// The tables of the terminal summary, each of at most `rows` rows.
#pragma once

#include <vector>

#include "hp2report/analysis/diff.hpp"
#include "hp2report/analysis/report.hpp"
#include "hp2report/write/terminal.hpp"

namespace dragnet::report {

using Table = std::vector<TableColumn>;

// A brief table leaves out bands that never reach a thousandth of the peak.
Table band_table(const Report& report, const HeapAnalysis& heap, std::size_t rows, bool brief);
Table hot_spot_table(const Report& report, std::size_t rows);
Table capability_table(const ParallelAnalysis& parallel, std::size_t rows);
Table conjunction_table(const ParallelAnalysis& parallel, std::size_t rows);
Table band_change_table(const Diff& diff, std::size_t rows);
Table cost_change_table(const Diff& diff, std::size_t rows);

}  // namespace dragnet::report
