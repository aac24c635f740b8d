// What -o can write.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "hp2report/analysis/diff.hpp"
#include "hp2report/analysis/report.hpp"
#include "hp2report/write/output.hpp"

namespace dragnet::report {

struct Options;

enum class OutputFormat : std::uint8_t {
  html,
  json,
  text,
  csv,
  censuses,
  hp,
  svg,
  pprof,
  folded,
  trace
};

inline constexpr std::array<std::string_view, 10> kFormatNames = {
    "html", "json", "text", "csv", "censuses", "hp", "svg", "pprof", "folded", "trace"};

// By the suffix; refuses one that says nothing.
OutputFormat format_for(const std::string& path);

void write_as(const Report& report, const Options& options, Output& out);
void write_as(const Diff& diff, const Options& options, Output& out);

}  // namespace dragnet::report
