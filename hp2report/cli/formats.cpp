#include "hp2report/cli/formats.hpp"

#include <absl/strings/ascii.h>

#include "hp2report/base/refusal.hpp"
#include "hp2report/cli/options.hpp"
#include "hp2report/write/exports.hpp"
#include "hp2report/write/json.hpp"
#include "hp2report/write/summary.hpp"

namespace dragnet::report {
namespace {

// Longer suffixes first.
constexpr std::pair<std::string_view, OutputFormat> kSuffixes[] = {
    {".trace.json", OutputFormat::trace},
    {".perfetto.json", OutputFormat::trace},
    {".censuses.csv", OutputFormat::censuses},
    {".html", OutputFormat::html},
    {".htm", OutputFormat::html},
    {".json", OutputFormat::json},
    {".txt", OutputFormat::text},
    {".csv", OutputFormat::csv},
    {".hp", OutputFormat::hp},
    {".svg", OutputFormat::svg},
    {".pb.gz", OutputFormat::pprof},
    {".pb", OutputFormat::pprof},
    {".pprof", OutputFormat::pprof},
    {".pprof.gz", OutputFormat::pprof},
    {".folded", OutputFormat::folded},
    {".collapsed", OutputFormat::folded},
    {".trace", OutputFormat::trace},
    {".perfetto", OutputFormat::trace}};

}  // namespace

OutputFormat format_for(const std::string& path) {
  const std::string lower = absl::AsciiStrToLower(path);
  for (const auto& [suffix, format] : kSuffixes) {
    if (lower.ends_with(suffix)) return format;
  }
  throw Refusal(
      "cannot tell the format for {}: end it with .html, .json, .txt, .csv, .censuses.csv, .hp, "
      ".svg, .pb.gz, .folded or .trace.json, or give --format",
      path);
}

void write_as(const Report& report, const Options& options, Output& out) {
  switch (options.format) {
    case OutputFormat::html:
      return write_page(report, options.page, out);
    case OutputFormat::json:
      return out.write(json_of(report) + '\n');
    case OutputFormat::text:
      return out.write(summarise(report, {.terminal = {}, .fit_screen = !options.bands_given}));
    case OutputFormat::csv:
      return write_csv(report, out);
    case OutputFormat::censuses:
      return write_census_csv(report, out);
    case OutputFormat::hp:
      return write_hp(report, out);
    case OutputFormat::svg:
      return write_svg(report, out);
    case OutputFormat::pprof:
      return write_pprof(report, options.measure, out);
    case OutputFormat::folded:
      return write_folded(report, options.measure, out);
    case OutputFormat::trace:
      return write_trace(report, out);
  }
}

void write_as(const Diff& diff, const Options& options, Output& out) {
  switch (options.format) {
    case OutputFormat::html:
      return write_diff_page(diff, options.page, out);
    case OutputFormat::json:
      return out.write(json_of(diff) + '\n');
    case OutputFormat::text:
      return out.write(summarise(diff, {.terminal = {}, .fit_screen = !options.bands_given}));
    case OutputFormat::csv:
      return write_csv(diff, out);
    default:
      throw Refusal("a diff is written as html, json, text or csv");
  }
}

}  // namespace dragnet::report
