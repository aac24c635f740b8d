// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hp2report/analysis/check.hpp"
#include "hp2report/analysis/selection.hpp"
#include "hp2report/cli/formats.hpp"
#include "hp2report/native/options.hpp"
#include "hp2report/page/page.hpp"

namespace dragnet::report {

enum class Command : std::uint8_t { report, diff, check, events };

struct Options {
  Command command = Command::report;
  std::vector<std::string> files;
  Selection selection;
  native::Options native;
  bool bands_given = false;

  std::string output;  // "-" for standard output; empty for the default page
  OutputFormat format = OutputFormat::html;
  std::string measure;
  PageOptions page;
  bool json = false;
  bool no_page = false;
  bool follow = false;

  CheckLimits limits;
  std::string baseline;
};

// Gives nothing once it has answered --help or --version. Refuses a call that makes no sense.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace dragnet::report
