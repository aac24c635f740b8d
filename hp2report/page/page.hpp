// The report as one HTML file that needs no network.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "hp2report/analysis/diff.hpp"
#include "hp2report/analysis/report.hpp"
#include "hp2report/write/output.hpp"

namespace dragnet::report {

struct PageOptions {
  std::string source_folder;         // to quote lines from; empty for none
  std::optional<std::size_t> bands;  // on the chart, 0 for all; else as many as it has colours
};

void write_page(const Report& report, const PageOptions& options, Output& out);
void write_diff_page(const Diff& diff, const PageOptions& options, Output& out);

}  // namespace dragnet::report
