#include "hp2report/cli/commands.hpp"

#include <filesystem>

#include "hp2report/base/refusal.hpp"
#include "hp2report/cli/console.hpp"
#include "hp2report/cli/follow.hpp"
#include "hp2report/cli/load.hpp"
#include "hp2report/write/events.hpp"
#include "hp2report/write/json.hpp"
#include "hp2report/write/summary.hpp"

namespace dragnet::report {
namespace {

// Beside the input, unless that is a pipe or has no folder of its own.
std::string default_page(const std::string& input, std::string_view suffix,
                         const Options& options) {
  std::error_code ignored;
  const bool is_stream = input == "-" || input.starts_with("/dev/std") ||
                         input.starts_with("/dev/fd/") || input.starts_with("/proc/");
  if (options.json || options.no_page || is_stream ||
      !std::filesystem::is_regular_file(input, ignored))
    return "";
  return input + std::string(suffix);
}

// Writes the file that was asked for, or else the page. Returns what to print.
template <class Subject>
std::string deliver(const Subject& subject, const std::string& page, const Options& options) {
  const auto write_to = [&](const std::string& path) {
    Output out(path, options.files);
    write_as(subject, options, out);
    out.commit();
  };
  SummaryOptions summary{standard_terminal(), !options.bands_given};
  if (!options.output.empty()) {
    write_to(options.output);
    if (options.output == "-" || options.output == "/dev/stdout") return "";
    (options.format == OutputFormat::html ? summary.page : summary.written) = options.output;
  } else if (!page.empty()) {
    try {
      write_to(page);
      summary.page = page;
    } catch (const Refusal& refusal) {
      // Nobody asked for this file, so the summary still stands.
      complain(fmt::format("warning: {}; name another place for the page with -o", refusal.what()));
    }
  }
  return options.json ? json_of(subject) : summarise(subject, summary);
}

std::string report_file(const std::string& path, const Options& options) {
  const std::string page = default_page(path, ".html", options);
  const auto show_interim = [&](const Profile& profile) {
    if (options.output == "-") return;
    try {
      const std::string text = deliver(report_on(profile, options), page, options);
      // On a terminal each state replaces the last.
      if (!options.json && standard_terminal().colour)
        print("\x1b[H\x1b[2J" + text + "Following; Ctrl-C stops.\n");
    } catch (const Refusal&) {
      // What is missing may still come. If it does not, the last report says so.
    }
  };
  const Profile profile =
      options.follow ? follow(path, options, show_interim) : load_profile(path, options);
  std::string text = deliver(report_on(profile, options), page, options);
  warn_about(profile);
  return text;
}

// One bad file does not stop the others.
ExitStatus run_report(const Options& options) {
  const bool json_list = options.json && options.files.size() > 1;
  ExitStatus status = kReported;
  std::string_view separator;
  if (json_list) print("[\n");
  for (const std::string& path : options.files) {
    try {
      const std::string text = report_file(path, options);
      print(fmt::format("{}{}", std::exchange(separator, json_list ? ",\n" : "\n"), text));
    } catch (const Refusal& refusal) {
      complain(refusal.what());
      status = kUnusable;
    }
  }
  if (json_list || (options.json && status == kReported)) print(json_list ? "\n]\n" : "\n");
  return status;
}

ExitStatus run_diff(const Options& options) {
  const Profile before = load_profile(options.files[0], options);
  const Profile after = load_profile(options.files[1], options);
  const std::string text = deliver(make_diff(before, after, options.selection),
                                   default_page(after.path, ".diff.html", options), options);
  warn_about(before);
  warn_about(after);
  print(options.json ? text + '\n' : text);
  return kReported;
}

ExitStatus run_check(const Options& options) {
  const Profile profile = load_profile(options.files[0], options);
  std::optional<Profile> baseline;
  if (!options.baseline.empty()) baseline = load_profile(options.baseline, options);
  const std::vector<Verdict> verdicts =
      run_checks(profile, baseline ? &*baseline : nullptr, options.selection, options.limits);
  warn_about(profile);
  print(options.json ? json_of(verdicts) + '\n' : summarise(verdicts, {standard_terminal()}));
  return all_passed(verdicts) ? kReported : kCheckFailed;
}

ExitStatus run_events(const Options& options) {
  const std::string& path = options.files[0];
  Output out(options.output.empty() ? "-" : options.output, options.files);
  const std::string damage = about_file(path, [&] {
    Input input = open_input(path, {});
    return write_events(input, options.selection, out);
  });
  out.commit();
  if (!damage.empty()) warn(path, "read in part, stopped at " + damage);
  return kReported;
}

}  // namespace

ExitStatus run_command(const Options& options) {
  switch (options.command) {
    case Command::diff:
      return run_diff(options);
    case Command::check:
      return run_check(options);
    case Command::events:
      return run_events(options);
    default:
      return run_report(options);
  }
}

}  // namespace dragnet::report
