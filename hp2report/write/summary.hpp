// What hp2report prints: findings first, then the evidence, then the next step.
#pragma once

#include <string>
#include <vector>

#include "hp2report/analysis/check.hpp"
#include "hp2report/analysis/diff.hpp"
#include "hp2report/analysis/report.hpp"
#include "hp2report/write/terminal.hpp"

namespace dragnet::report {

struct SummaryOptions {
  Terminal terminal;
  bool fit_screen = true;  // or show as many rows as the selection has
  std::string page{};      // the page that was written
  std::string written{};   // or some other file
};

std::string summarise(const Report& report, const SummaryOptions& options);
std::string summarise(const Diff& diff, const SummaryOptions& options);
std::string summarise(const std::vector<Verdict>& verdicts, const SummaryOptions& options);

}  // namespace dragnet::report
