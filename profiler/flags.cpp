#include "profiler/flags.hpp"

#include <sched.h>
#include <sys/auxv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <sstream>

namespace dragnet::profiler {
namespace {

using format::Breakdown;
using namespace std::chrono_literals;

class FlagParser {
 public:
  explicit FlagParser(bool profiling_build) : profiling_(profiling_build) {}

  void read(std::string_view flag) {
    flag_ = flag;
    if (flag.size() < 2 || flag[0] != '-') refuse("unexpected RTS argument");
    if (is_collector_flag()) {
      idle_flags_ += " " + std::string(flag);
    } else if (flag[1] == '-') {
      read_long();
    } else {
      read_short(flag[1], flag.substr(2));
    }
  }

  Flags finish() {
    Settings& settings = flags_.settings;
    settings.breakdown = breakdown_;
    settings.heap = profiling_ ? format::HeapKind::closures : format::HeapKind::plain_closures;
    if (!profiling_) settings.contents = 0;
    const bool by_retainer =
        breakdown_ == Breakdown::retainer || !settings.filters.retainer.empty();
    if (by_retainer && breakdown_ != Breakdown::none) settings.contents |= format::holds::retainers;

    // GHC then takes a census at every collection, which is after each megabyte by default.
    if (tick_ == Time{}) settings.interval = {};
    if (settings.interval == Time{} && flags_.census_bytes == 0) flags_.census_bytes = 1 << 20;
    if (flags_.census_bytes != 0) settings.contents |= format::holds::byte_clock;
    if (flags_.time_report != TimeReport::none) {
      settings.tick = settings.interval == Time{} ? tick_ : std::min(tick_, settings.interval);
    }
    if (!idle_flags_.empty()) {
      flags_.notes.push_back("these flags tune GHC's runtime and do nothing here:" + idle_flags_);
    }
    if (has_filter_ && breakdown_ == Breakdown::none) {
      flags_.notes.emplace_back("a filter alone gives no heap profile: add -hc, -hi or the like");
    }
    if (!flags_.eventlog_path.empty() && !flags_.eventlog) {
      flags_.notes.emplace_back("-ol only names the eventlog: add -l to write it");
    }
    return flags_;
  }

 private:
  [[noreturn]] void refuse(std::string_view problem, std::string_view remedy = {}) const {
    throw FlagError(std::string(problem) + ": " + std::string(flag_) +
                    (remedy.empty() ? "" : " (" + std::string(remedy) + ")"));
  }
  [[noreturn]] void refuse_value(std::string_view expected) const {
    refuse("bad RTS option", "expected " + std::string(expected));
  }
  void need_profiling() const {
    if (profiling_) return;
    refuse("this RTS option needs a profiling build", "link the program with dragnet::runtime");
  }

  // A letter alone, or followed by a number: -A4m is one, and -Abc is a mistake.
  [[nodiscard]] bool is_collector_flag() const {
    for (const std::string_view stem : {"-A",
                                        "-AL",
                                        "-n",
                                        "-O",
                                        "-H",
                                        "-F",
                                        "-Fd",
                                        "-G",
                                        "-c",
                                        "-w",
                                        "-m",
                                        "-I",
                                        "-Iw",
                                        "-C",
                                        "-T",
                                        "-ki",
                                        "-kb",
                                        "-k",
                                        "-qa",
                                        "-qb",
                                        "-qg",
                                        "-qi",
                                        "-qm",
                                        "-qn",
                                        "-e",
                                        "-xn",
                                        "-xt",
                                        "--numa",
                                        "--copying-gc",
                                        "--nonmoving-gc",
                                        "--disable-delayed-os-memory-return",
                                        "--eventlog-flush-interval="}) {
      if (!flag_.starts_with(stem)) continue;
      const std::string_view value = flag_.substr(stem.size());
      if (value.empty() || (value[0] >= '0' && value[0] <= '9')) return true;
    }
    return false;
  }

  void read_long() {
    constexpr std::string_view kCensusBytes = "--census-bytes=";
    if (flag_ == "--info") {
      flags_.print_info = true;
    } else if (flag_ == "--machine-readable") {
      flags_.machine_readable = true;
    } else if (flag_ == "--no-automatic-heap-samples") {
      flags_.automatic_heap_samples = false;
    } else if (flag_ == "--no-automatic-time-samples") {
      flags_.automatic_time_samples = false;
    } else if (flag_ == "--automatic-era-increment") {
      flags_.automatic_era_increment = true;
    } else if (flag_.starts_with(kCensusBytes)) {
      flags_.census_bytes = size(flag_.substr(kCensusBytes.size()), 1);
    } else {
      refuse("unknown RTS option");
    }
  }

  void read_short(char letter, std::string_view value) {
    Settings& settings = flags_.settings;
    // clang-format off
    switch (letter) {
      case 'h': return read_heap(value);
      case 'l': return read_classes(value);
      case 'p': case 'P': return read_time_report(letter, value);
      case 's': case 'S': case 't':
        flags_.statistics = letter == 't' ? Statistics::line : Statistics::summary;
        flags_.statistics_path = value == "stderr" ? "" : value;
        return;
      case 'i': settings.interval = seconds(value); return;
      case 'V': tick_ = seconds(value); return;
      case 'L': settings.label_length = count(value, 1, 1 << 30); return;
      case 'R': settings.largest_retainer_set = count(value, 0, 10000); return;
      case 'K': flags_.stack_limit = size(value, 0); return;
      case 'M': flags_.heap_limit = size(value, 4096); return;
      case 'N':
        flags_.capabilities = value.empty() ? processors() : count(value, 1, kMaxCapabilities);
        return;
      default: break;
    }
    // clang-format on
    if (flag_.starts_with("-ol")) {
      flags_.eventlog_path = file_name(flag_.substr(3));
    } else if (flag_.starts_with("-kc")) {
      flags_.stack_chunk = size(flag_.substr(3), 1024);
    } else if (flag_.starts_with("-maxN")) {
      flags_.capabilities = std::min(processors(), count(flag_.substr(5), 1, kMaxCapabilities));
    } else if (flag_ == "-xc") {
      flags_.trace_exceptions = true;
    } else if (flag_ == "-DI") {
      flags_.print_provenance = true;
    } else if (flag_ == "-?") {
      flags_.print_usage = true;
    } else {
      refuse("unknown RTS option");
    }
  }

  void read_heap(std::string_view value) {
    if (value.empty()) value = profiling_ ? "c" : "T";
    // The upper-case letters are old spellings, but for the filter -hC.
    constexpr std::string_view kLetters = "cmdyrbTieCMDYRB";
    const std::size_t index = kLetters.find(value[0]);
    if (index == kLetters.npos) refuse("invalid heap profile option");
    const auto breakdown = static_cast<Breakdown>(index % 9 + 1);
    if (breakdown != Breakdown::closure_type && breakdown != Breakdown::site) need_profiling();

    if (value.size() > 1) return read_filter(breakdown, value[0], value.substr(1));
    if (breakdown_ != Breakdown::none && breakdown_ != breakdown) {
      refuse("multiple heap profile options", "one is enough: hp2report --by gives the others");
    }
    breakdown_ = breakdown;
  }

  void read_filter(Breakdown kind, char letter, std::string_view list) {
    Filters& filters = flags_.settings.filters;
    has_filter_ = true;
    // clang-format off
    switch (kind) {
      case Breakdown::stack: (letter == 'C' ? filters.stack : filters.cost_centre) = list; return;
      case Breakdown::module: filters.module = list; return;
      case Breakdown::description: filters.description = list; return;
      case Breakdown::type: filters.type = list; return;
      case Breakdown::retainer: filters.retainer = list; return;
      case Breakdown::biography: filters.biography = states(list); return;
      case Breakdown::era: filters.user_era = count(list, 1, UINT32_MAX); return;
      default: refuse("invalid heap profile option", "-hT and -hi take no filter");
    }
    // clang-format on
  }

  void read_classes(std::string_view letters) {
    flags_.eventlog = true;
    flags_.trace_classes = trace::by_default;
    bool on = true;
    for (const char letter : letters) {
      const TraceClasses classes = letter == 'a' ? trace::all : trace_class(letter);
      if (classes == 0 && letter != '-') {
        flags_.notes.push_back("unknown trace class in " + std::string(flag_) + ": " + letter);
      }
      flags_.trace_classes = on ? flags_.trace_classes | classes : flags_.trace_classes & ~classes;
      on = letter != '-';
    }
  }

  void read_time_report(char letter, std::string_view value) {
    if (value.starts_with('o')) {
      flags_.stem = file_name(value.substr(1));
      return;
    }
    if (!value.empty() && value != "a" && value != "j") refuse("unknown RTS option");
    need_profiling();
    flags_.time_report = value == "a"    ? TimeReport::everything
                         : value == "j"  ? TimeReport::json
                         : letter == 'P' ? TimeReport::detailed
                                         : TimeReport::plain;
  }

  [[nodiscard]] std::string states(std::string_view list) const {
    std::istringstream items{std::string(list)};
    for (std::string state; std::getline(items, state, ',');) {
      if (state != "lag" && state != "use" && state != "drag" && state != "void") {
        refuse_value("a list of lag, use, drag and void");
      }
    }
    return std::string(list);
  }

  [[nodiscard]] std::string file_name(std::string_view value) const {
    if (value.empty()) refuse_value("a file name, with no space before it");
    return std::string(value);
  }

  // Leaves in `text` what follows the number. NaN if there is none.
  static double leading_number(std::string_view& text) {
    double number = NAN;
    const char* const end = text.data() + text.size();
    text = {std::from_chars(text.data(), end, number).ptr, end};
    return number;
  }

  [[nodiscard]] Time seconds(std::string_view value) const {
    const double number = leading_number(value);
    if (!value.empty() || !(number >= 0 && number <= 1e9)) refuse_value("seconds, such as 0.01");
    return Time(std::llround(number * 1e9));
  }

  [[nodiscard]] std::int64_t size(std::string_view value, std::int64_t least) const {
    double bytes = leading_number(value);
    const std::size_t unit = value.size() == 1 ? std::string_view("wkmgWKMG").find(value[0]) : 0;
    if (value.size() == 1)
      bytes = std::ldexp(bytes, unit % 4 == 0 ? 3 : static_cast<int>(unit % 4) * 10);
    if (value.size() > 1 || unit == value.npos ||
        !(bytes >= static_cast<double>(least) && bytes < 0x1p62)) {
      refuse_value("a size of at least " + std::to_string(least) + " bytes, such as 512m");
    }
    return static_cast<std::int64_t>(bytes);
  }

  [[nodiscard]] unsigned count(std::string_view value, unsigned least, unsigned most) const {
    const double number = leading_number(value);
    if (!value.empty() || !(number >= least && number <= most) || number != std::floor(number)) {
      refuse_value("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return static_cast<unsigned>(number);
  }

  static unsigned processors() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return kMaxCapabilities;
    return std::min<unsigned>(CPU_COUNT(&allowed), kMaxCapabilities);
  }

  bool profiling_;
  Flags flags_;
  std::string_view flag_;
  Breakdown breakdown_ = Breakdown::none;
  Time tick_ = 1ms;
  bool has_filter_ = false;
  std::string idle_flags_;
};

}  // namespace

SplitArguments split_arguments(const std::vector<std::string>& arguments) {
  SplitArguments split;
  bool for_runtime = false;
  auto next = arguments.begin();
  for (; next != arguments.end() && *next != "--" && *next != "--RTS"; ++next) {
    if (*next == "+RTS" || *next == "-RTS") {
      for_runtime = *next == "+RTS";
    } else {
      (for_runtime ? split.runtime : split.program).push_back(*next);
    }
  }
  if (next != arguments.end() && *next == "--RTS") ++next;
  split.program.insert(split.program.end(), next, arguments.end());
  return split;
}

std::vector<std::string> split_words(std::string_view text) {
  std::istringstream stream{std::string(text)};
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::vector<std::string> users_flags(const SplitArguments& arguments,
                                     std::vector<std::string>& notes) {
  if (getauxval(AT_SECURE) != 0) {
    if (!arguments.runtime.empty()) {
      notes.emplace_back(
          "RTS options are ignored, because this program runs with raised privileges");
    }
    return {};
  }
  const char* const variable = std::getenv("GHCRTS");
  std::vector<std::string> words = split_words(variable != nullptr ? variable : "");
  words.insert(words.end(), arguments.runtime.begin(), arguments.runtime.end());
  return words;
}

void name_run(Flags& flags, const std::string& program, const std::vector<std::string>& command) {
  Settings& settings = flags.settings;
  settings.program = program;
  settings.arguments = command;
  settings.job = program;
  for (std::size_t i = 1; i < command.size(); ++i) settings.job += " " + command[i];
  if (flags.stem.empty()) flags.stem = program;
  if (flags.eventlog_path.empty()) flags.eventlog_path = program + ".eventlog";
}

Flags parse_flags(const std::vector<std::string>& words, bool profiling_build) {
  FlagParser parser(profiling_build);
  for (const std::string& word : words) parser.read(word);
  return parser.finish();
}

std::string_view flags_usage() {
  return R"(Usage: PROGRAM ARGS [+RTS FLAGS | -RTS ARGS]... [--RTS ARGS]

  PROGRAM +RTS -hi -l      then: hp2report PROGRAM.eventlog

Heap profile, to PROGRAM.hp and the eventlog
  -hi  by site             -hT  by closure type      -hc  by cost-centre stack
  -hm  by module           -hd  by description       -hy  by type
  -hb  by biography        -hr  by retainer set      -he  by user era
  -hcA,B -hCA,B -hmA,B -hdA,B -hyA,B -hrA,B -hblag,use,drag,void -heN
                           only the closures that match; -hC looks at the whole stack
  -iSECONDS                between censuses (0.1)
  --census-bytes=SIZE      a census after each SIZE allocated, in place of -i
  --no-automatic-heap-samples
                           only the censuses that the program asks for
  --automatic-era-increment
                           advance the user era at each census
  -LN                      longest -hc or -hr label (25)
  -RN                      largest retainer set (8)

Time profile, to PROGRAM.prof
  -p -P -pa -pj            plain, with ticks and bytes, with everything, as JSON
  -VSECONDS                between ticks (0.001)
  --no-automatic-time-samples
                           no ticks until the program asks for them
  -poSTEM                  name the .hp and .prof files

Eventlog, to PROGRAM.eventlog
  -lCLASSES                s scheduler, g heap, p spark counters, f each spark, u user,
                           I source locations, a all; - turns the next off (sgpuI)
  -olFILE                  name the file

Running
  -N[N]                    capabilities (1; -N alone is one for each processor)
  -MSIZE -KSIZE            limits of the heap (none) and of a stack (80% of memory)
  -kcSIZE                  stack that evaluation uses before it takes a new chunk
  -xc                      print a backtrace at each exception
  -s[FILE] -t[FILE]        statistics, in full or on one line; also --machine-readable
  -DI                      print the IPE records
  --info -?                about this build; this text

A SIZE can end in k, m, g or w (words). Of the profiles, a plain build has -hi and -hT.
)";
}

}  // namespace dragnet::profiler
