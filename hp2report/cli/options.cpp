#include "hp2report/cli/options.hpp"

#include <absl/strings/ascii.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>
#include <cstdio>
#include <span>

#include "hp2report/base/refusal.hpp"
#include "hp2report/read/lines.hpp"

namespace dragnet::report {
namespace {

struct CommandHelp {
  std::string_view word;
  const char* description;
  const char* examples;
};

constexpr CommandHelp kCommands[] = {
    {"",
     "Says what is wrong in a heap or time profile: what leaks, what made the peak, what is "
     "wasted.\n"
     "Reads .eventlog, .hp and .prof files, plain, gzip or zstd. FILE may be - for a pipe.",
     R"(Other commands, each with its own --help:
  hp2report diff BEFORE AFTER      what changed between two runs
  hp2report check FILE ...         a gate for CI
  hp2report events FILE            a log's events as text

Examples:
  hp2report app.eventlog                          the summary, and app.eventlog.html
  hp2report app.eventlog --by stack --only drag   who built what is kept too long
  hp2report app.eventlog --from 2 --to 3.5        rank again for that time
  hp2report app.hp --json --bands 0               every band, for scripts
  hp2report app.prof -o app.pb.gz                 for pprof

Exits with 0 when it reported, 1 when a check failed, 2 when the input or the call is unusable.)"},
    {"diff", "Compares two runs. Bands are matched by name and location.",
     R"(Examples:
  hp2report diff old.eventlog new.eventlog        the changes, and new.eventlog.diff.html
  hp2report diff old.hp new.hp --json)"},
    {"check", "Exits with 1 if a limit is broken, and with 2 if the file cannot support the check.",
     R"(Examples:
  hp2report check app.eventlog --max-peak 200M --max-waste 25% --no-leaks
  hp2report check app.eventlog --no-leaks --allow symbolTable --min-bytes 1M
  hp2report check new.eventlog --baseline old.eventlog --max-growth 10%)"},
    {"events", "Prints a log's events in time order: seconds, capability, name and fields.",
     R"(Examples:
  hp2report events app.eventlog --from 1 --to 1.1
  hp2report events app.eventlog --match user_marker)"},
};

using Unit = std::pair<std::string_view, double>;

// As in GHC's flags, a bare K, M or G is a power of 1024.
constexpr Unit kSizeUnits[] = {{"", 1},         {"b", 1},       {"k", 0x1p10},   {"m", 0x1p20},
                               {"g", 0x1p30},   {"t", 0x1p40},  {"kb", 1e3},     {"mb", 1e6},
                               {"gb", 1e9},     {"tb", 1e12},   {"kib", 0x1p10}, {"mib", 0x1p20},
                               {"gib", 0x1p30}, {"tib", 0x1p40}};
constexpr Unit kTimeUnits[] = {{"", 1},      {"s", 1},    {"ms", 1e-3},
                               {"us", 1e-6}, {"min", 60}, {"h", 3600}};
constexpr Unit kShareUnits[] = {{"%", 0.01}, {"", 0.01}};

struct Quantity {
  const char* type;
  const char* example;
  std::span<const Unit> units;
};
constexpr Quantity kSize{"SIZE", "200M", kSizeUnits};
constexpr Quantity kTime{"SECONDS", "1.5 or 300ms", kTimeUnits};
constexpr Quantity kShare{"PERCENT", "25%", kShareUnits};

double parse_quantity(const std::string& option, const std::string& text,
                      const Quantity& quantity) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::string unit = absl::AsciiStrToLower(std::string(trimmed(text.substr(digits))));
  const auto found = std::ranges::find(quantity.units, unit, &Unit::first);
  // "1,000" could be one or a thousand, and a bare 0.25 a quarter or a quarter of a percent.
  const std::optional<double> number =
      text.find(',') == std::string::npos ? parse_decimal(text.substr(0, digits)) : std::nullopt;
  if (!number || *number < 0 || *number > 1e18 || found == quantity.units.end() ||
      (&quantity == &kShare && unit.empty() && *number > 0 && *number <= 1)) {
    throw Refusal("{}: \"{}\" is not a value such as {}", option, text, quantity.example);
  }
  return *number * found->second;
}

template <std::size_t Count>
std::size_t choose(std::string_view option, std::string_view text,
                   const std::array<std::string_view, Count>& names) {
  const auto* found = std::ranges::find(names, text);
  if (found == names.end())
    throw Refusal("{}: \"{}\" is not one of {}", option, text, fmt::join(names, ", "));
  return static_cast<std::size_t>(found - names.begin());
}

class OptionParser {
 public:
  OptionParser(Options& options, const CommandHelp& help)
      : options_(options),
        selection_(options.selection),
        app_(help.description, std::string(trimmed(fmt::format("hp2report {}", help.word)))) {
    app_.footer(help.examples);
    app_.set_help_flag("-h,--help", "Print this help");
    app_.set_version_flag("-v,--version", "hp2report " DRAGNET_VERSION, "Print the version");
    app_.get_formatter()->column_width(30);
    const Command command = options.command;
    app_.add_option(command == Command::diff ? "FILES" : "FILE", options.files,
                    command == Command::diff ? "BEFORE and AFTER" : "A profile")
        ->type_name("");
    if (command == Command::check) add_limits();
    add_selection();
    if (command != Command::events) add_native();
    add_output();
    if (command == Command::report || command == Command::diff) add_presentation();
  }

  bool parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& answer) {
      app_.exit(answer);
      return false;
    } catch (const CLI::ParseError& error) {
      throw Refusal("{}; see {} --help", error.what(), app_.get_name());
    }
    settle();
    return true;
  }

 private:
  void group(const char* name) { app_.option_defaults()->group(name); }

  void flag(const char* name, const char* help, const std::function<void()>& set) {
    app_.add_flag_callback(name, set, help);
  }

  void text(const char* name, const char* type, const char* help,
            const std::function<void(const std::string&)>& take) {
    app_.add_option_function<std::string>(name, take, help)
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  void texts(const char* name, const char* type, const char* help, std::vector<std::string>& list) {
    // The library would read "[]", which names a band, as an empty list.
    app_.add_option(
            name, [&list](const CLI::results_t& given) { return !(list = given).empty(); }, help)
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  template <class Target>
  void amount(const char* name, const Quantity& quantity, const char* help, Target& target) {
    text(name, quantity.type, help, [name, &quantity, &target](const std::string& given) {
      target = parse_quantity(name, given, quantity);
    });
  }

  void add_limits() {
    CheckLimits& limits = options_.limits;
    group("Limits");
    amount("--max-peak", kSize, "The most live bytes, such as 200M", limits.max_peak);
    amount("--max-waste", kShare, "Lag, drag and void as a share of all byte-seconds",
           limits.max_waste);
    flag("--no-leaks", "No band may keep growing", [&limits] { limits.no_leaks = true; });
    text("--baseline", "FILE", "An earlier run to compare with",
         [this](const std::string& path) { options_.baseline = path; });
    amount("--max-growth", kShare, "Of the peak over the baseline's (default 10%)",
           limits.max_growth);
    amount("--max-band-growth", kShare, "Of any one band's peak", limits.max_band_growth);
    amount("--min-bytes", kSize, "Less never fails (default 64K, or 1% of the peak if less)",
           limits.min_bytes);
    texts("--allow", "BAND", "Leave out the band with this name or file:line",
          selection_.grouping.allowed);
  }

  void add_selection() {
    group("Selection");
    amount("--from", kTime, "Start here", selection_.from);
    amount("--to", kTime, "End here", selection_.to);
    texts("--match", "TEXT", "Keep what has this in its name or location",
          selection_.grouping.match);
    texts("--hide", "TEXT", "Leave out what has this in its name or location",
          selection_.grouping.exclude);
    if (options_.command == Command::events) return;
    text("--by", "VIEW",
         "stack, cost-centre, module, type, description,\nclosure-type, site, biography, retainer "
         "or era",
         [this](const std::string& name) {
           selection_.view = view_named(name);
           if (!selection_.view)
             throw Refusal("--by: \"{}\" is not one of {}", name,
                           fmt::join(std::span(kViewNames).first(kViewNames.size() - 1), ", "));
         });
    text("--only", "STATES", "A comma list of lag, use, drag and void",
         [this](const std::string& list) {
           selection_.states = StateSet::parse(list);
           if (!selection_.states)
             throw Refusal("--only: \"{}\" is not a comma list of lag, use, drag and void", list);
         });
    flag("--ignore-run-filters", "Show what filters such as +RTS -hmMain left out",
         [this] { selection_.grouping.run_filters = false; });
    flag("--split-sites", "One band for each info table, not for each line",
         [this] { selection_.grouping.split_sites = true; });
  }

  void add_native() {
    native::Options& native = options_.native;
    group("Native programs");
    texts("--skip", "FUNCTION", "Pass over an allocation wrapper; * matches anything", native.skip);
    texts("--focus", "FUNCTION", "Keep only the stacks through it", native.focus);
    flag("--roll-up", "Charge small sites to their callers", [&native] { native.roll_up = true; });
    texts("--debug-dir", "DIR", "Look for binaries and debug files here too", native.debug_folders);
    flag("--save-names", "Add the names to the log, so that it needs no binary",
         [&native] { native.save_names = true; });
  }

  void add_output() {
    group("Output");
    if (options_.command != Command::events)
      flag("--json", "Print the summary as JSON, and write no page",
           [this] { options_.json = true; });
    if (options_.command == Command::check) return;
    const bool is_report = options_.command == Command::report;
    text("-o,--output", "FILE",
         is_report ? "The format follows the suffix: .html .json .txt .csv\n.censuses.csv .hp .svg "
                     ".pb.gz .folded .trace.json"
         : options_.command == Command::diff
             ? "The format follows the suffix: .html .json .txt .csv"
             : "Write the text there",
         [this](const std::string& path) { options_.output = path; });
    if (options_.command == Command::events) return;
    text("--format", "FORMAT",
         is_report ? "html, json, text, csv, censuses, hp, svg, pprof, folded\nor trace; to "
                     "standard output unless -o is given"
                   : "html, json, text or csv",
         [this](const std::string& name) {
           format_ = static_cast<OutputFormat>(choose("--format", name, kFormatNames));
         });
    flag("--no-page", "Print the summary only", [this] { options_.no_page = true; });
    text("--source", "DIR", "Quote lines of source from here on the page",
         [this](const std::string& folder) { options_.page.source_folder = folder; });
    if (!is_report) return;
    text("--measure", "NAME",
         "For folded and pprof: peak, end, alloc, byte-seconds,\nwaste, lag, use, drag, void, "
         "ticks, time or entries",
         [this](const std::string& name) { options_.measure = name; });
    flag("--follow", "Report a growing log until it ends, or Ctrl-C",
         [this] { options_.follow = true; });
  }

  void add_presentation() {
    static constexpr std::array<std::string_view, 7> kOrders = {
        "size", "stddev", "name", "number", "gradient", "peak", "waste"};
    MarkerFilter& markers = selection_.markers;
    group("Bands and markers");
    text("--bands", "N", "How many to show; 0 for all (default 15)",
         [this](const std::string& count) {
           const std::optional<std::uint64_t> number = parse_whole(count);
           if (!number) throw Refusal("--bands: \"{}\" is not a count", count);
           options_.page.bands = selection_.bands = *number;
           options_.bands_given = true;
         });
    text("--sort", "ORDER", "size, stddev, name, number, gradient, peak or waste",
         [this](const std::string& name) {
           selection_.order = static_cast<Order>(choose("--sort", name, kOrders));
         });
    flag("--reverse", "Reverse that order", [this] { selection_.reverse = true; });
    amount("--y-axis", kSize, "The top of the chart", selection_.y_axis);
    flag("--no-traces", "Draw no markers", [&markers] { markers.markers = false; });
    flag("--include-trace-events", "Draw messages as well as markers",
         [&markers] { markers.messages = true; });
    texts("-i,--include", "TEXT", "Draw the markers that hold this", markers.include);
    texts("-x,--exclude", "TEXT", "Draw no marker that holds this", markers.exclude);
    flag("-p,--heap-profile", "Accepted from eventlog2html; .hp files need no flag", [] {});
  }

  void settle_limits() {
    CheckLimits& limits = options_.limits;
    const bool growth = limits.max_growth || limits.max_band_growth;
    if (growth && options_.baseline.empty())
      throw Refusal("a limit on growth needs --baseline FILE");
    if (!growth && !options_.baseline.empty()) limits.max_growth = 0.1;
    if (!limits.max_peak && !limits.max_waste && !limits.no_leaks && options_.baseline.empty()) {
      throw Refusal("nothing to check: give --max-peak, --max-waste, --no-leaks or --baseline");
    }
  }

  void settle() {
    const std::size_t files = options_.files.size();
    const Command command = options_.command;
    if (command == Command::diff && files != 2)
      throw Refusal("diff takes two files, BEFORE and AFTER");
    if (files == 0)
      throw Refusal("name a profile: an .eventlog, .hp or .prof file; see {} --help",
                    app_.get_name());
    if (files > 1 && (command == Command::check || command == Command::events))
      throw Refusal("{} takes one file", app_.get_name());
    if (selection_.from > selection_.to) throw Refusal("--from is after --to");
    if (selection_.y_axis && *selection_.y_axis < 1)
      throw Refusal("--y-axis must be at least one byte");
    if (command == Command::check) settle_limits();
    if (command == Command::events) return;
    if (format_ && options_.output.empty()) options_.output = "-";
    if (!options_.output.empty())
      options_.format = format_                                   ? *format_
                        : options_.output == "-" && options_.json ? OutputFormat::json
                                                                  : format_for(options_.output);
    if (command == Command::report && files > 1 && (!options_.output.empty() || options_.follow))
      throw Refusal("-o, --format and --follow take one input");
    // A table for a spreadsheet is whole unless a length is asked for.
    if (options_.format == OutputFormat::csv && !options_.bands_given) selection_.bands = 0;
  }

  Options& options_;
  Selection& selection_;
  CLI::App app_;
  std::optional<OutputFormat> format_;
};

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options;
  const auto* named =
      std::find_if(std::begin(kCommands) + 1, std::end(kCommands),
                   [&](const CommandHelp& help) { return argc > 1 && help.word == argv[1]; });
  const int skipped = named == std::end(kCommands) ? 0 : 1;
  if (skipped == 0) named = kCommands;
  options.command = static_cast<Command>(named - kCommands);
  if (!OptionParser(options, *named).parse(argc - skipped, argv + skipped)) return std::nullopt;
  return options;
}

}  // namespace dragnet::report
