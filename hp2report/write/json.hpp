// The summaries as JSON. docs/hp2report.md lists the keys, which outside scripts rely on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hp2report/analysis/check.hpp"
#include "hp2report/analysis/diff.hpp"
#include "hp2report/analysis/report.hpp"

namespace dragnet::report {

std::string json_of(const Report& report);
std::string json_of(const Diff& diff);
std::string json_of(const std::vector<Verdict>& verdicts);

// With its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

}  // namespace dragnet::report
