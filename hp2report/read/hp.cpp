// GHC's .hp file: a header, then censuses of "label<tab>bytes" lines.
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>

#include "hp2report/read/labels.hpp"
#include "hp2report/read/lines.hpp"
#include "hp2report/read/readers.hpp"
#include "hp2report/read/samples.hpp"

namespace dragnet::report {
namespace {

std::string unquoted(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.ends_with('"')) text.remove_suffix(1);
  return absl::StrReplaceAll(std::string(text), {{"\"\"", "\""}});
}

void read_run_flags(Profile& profile) {
  constexpr std::string_view kLetters = "cCmydTibre";
  constexpr View kViews[] = {View::stack,       View::stack,        View::module, View::type,
                             View::description, View::closure_type, View::site,   View::biography,
                             View::retainer,    View::era};
  const std::size_t start = profile.job.rfind("+RTS");
  if (start == std::string::npos) return;
  for (std::string_view rest = std::string_view(profile.job).substr(start); !rest.empty();) {
    const std::string_view flag = take_first_word(rest);
    if (const auto seconds =
            flag.starts_with("-i") ? parse_decimal(flag.substr(2)) : std::nullopt) {
      profile.interval = *seconds;
      profile.byte_clock = *seconds == 0;
    }
    profile.byte_clock |= flag.starts_with("--census-bytes=");
    if (!flag.starts_with("-h") || flag.size() < 3) continue;
    const std::size_t letter = kLetters.find(flag[2]);
    if (letter == std::string_view::npos) continue;
    if (flag.size() == 3) profile.breakdown = kViews[letter];
    note_filter(profile, flag[2], flag.substr(3));
  }
}

class HpReader {
 public:
  HpReader(Input& input, Profile& profile)
      : input_(input), lines_(input), profile_(profile), samples_(profile) {}

  void read() {
    try {
      while (const auto line = lines_.next()) {
        samples_.is_open() ? take_in_census(*line) : take_between_censuses(*line);
        if (samples_.is_open()) take_plain_rows();
      }
      if (samples_.is_open() || !input_.trouble().empty()) {
        throw Damage("the file ends inside a census");
      }
    } catch (const Damage& damage) {
      profile_.damage = lines_.damage(damage.what());
    }
    finish();
  }

 private:
  // The fast path: whole lines in the window that are a label, a tab and digits.
  void take_plain_rows() {
    std::string_view text = input_.window();
    std::uint64_t rows = 0;
    for (;; ++rows) {
      std::size_t length = 0;
      const Index expected = samples_.expected_cell(text, '\t', length);
      if (expected == kNone) {
        const std::string_view line = text.substr(0, text.find('\n'));
        length = line.find('\t');
        if (length == std::string_view::npos || !is_plain_label(line.substr(0, length))) break;
      }
      const char* const digits = text.data() + length + 1;
      const char* next = digits;
      std::uint64_t bytes = 0;
      for (unsigned digit = 0; (digit = static_cast<unsigned>(*next - '0')) < 10; ++next) {
        bytes = 10 * bytes + digit;
      }
      if (next == digits || next - digits > 18) break;
      if (*next == '\r') ++next;
      if (*next != '\n') break;
      samples_.add(expected != kNone ? expected : samples_.cell_labelled(text.substr(0, length)),
                   bytes);
      text.remove_prefix(static_cast<std::size_t>(next + 1 - text.data()));
    }
    input_.consume(input_.window().size() - text.size());
    lines_.count(rows);
  }

  static bool is_plain_label(std::string_view label) {
    return trimmed(label).size() == label.size() && label != "END_SAMPLE" &&
           label != "BEGIN_SAMPLE";
  }

  void take_in_census(std::string_view line) {
    const bool tabbed = line.find('\t') != std::string_view::npos;
    const std::string_view value = take_last_word(line);
    const std::string_view label = trimmed(line);
    // An editor may have dropped the last line end; a cut would have shortened the time.
    if (label == "END_SAMPLE" && (lines_.ended() || value == begin_word_)) return samples_.end();
    if (!lines_.ended()) throw Damage("the file ends inside a line");
    if (label == "BEGIN_SAMPLE") throw Damage("a census begins inside another");
    if (label == "MARK" && !tabbed) return mark(value);
    const std::optional<std::uint64_t> whole = parse_whole(value);
    const std::optional<double> number = parse_decimal(value);
    if ((label.empty() && !tabbed) || !number || (!whole && std::abs(*number) > 1e18)) {
      throw Damage("expected a band and its bytes, or END_SAMPLE");
    }
    samples_.add(samples_.cell_labelled(label),
                 whole ? *whole : static_cast<std::uint64_t>(std::llround(*number)));
  }

  void take_between_censuses(std::string_view line) {
    std::string_view rest = line;
    const std::string_view keyword = take_first_word(rest);
    if (!lines_.ended() && !(rest.size() > 1 && rest.ends_with('"'))) {
      throw Damage("the file ends inside a line");
    }
    const bool in_job = std::exchange(in_job_, false);
    if (keyword == "BEGIN_SAMPLE" && (!in_job || parse_decimal(rest))) {
      begin_word_ = rest;
      // Times can repeat or step back, and every census still counts.
      profile_.end_time = std::max(profile_.end_time, time_in(rest));
      samples_.begin(profile_.end_time);
    } else if (keyword == "MARK" && !in_job) {
      mark(rest);
    } else if (keyword == "JOB" && !in_job) {
      if (!profile_.censuses.empty()) throw Damage("a second profile begins");
      profile_.job = rest;
      in_job_ = true;
    } else if (keyword == "DATE" && rest.starts_with('"')) {
      profile_.date = unquoted(rest);
    } else if (keyword == "SAMPLE_UNIT" || keyword == "VALUE_UNIT") {
      expect_unit(unquoted(rest), keyword == "SAMPLE_UNIT" ? "seconds" : "bytes");
    } else if (in_job) {
      // Line ends in the program's arguments are written as they are.
      limits::require_room(profile_.job.size(), limits::kLineBytes, "bytes in its JOB line");
      profile_.job.append(1, '\n').append(line);
      in_job_ = true;
    } else {
      throw Damage("expected BEGIN_SAMPLE");
    }
  }

  void expect_unit(const std::string& unit, std::string_view expected) {
    if (unit == expected || profile_.warnings.size() >= 2) return;
    profile_.warnings.push_back(fmt::format("its unit \"{}\" is shown as {}", unit, expected));
  }

  static double time_in(std::string_view word) {
    const std::optional<double> time = parse_decimal(word);
    if (!time || *time > 1e10) throw Damage("expected a time in seconds");
    return *time < 1e-9 ? 0 : *time;
  }

  void mark(std::string_view time) {
    profile_.messages.add({.id = static_cast<std::uint16_t>(format::Event::user_marker),
                           .nanoseconds = static_cast<std::uint64_t>(time_in(time) * 1e9),
                           .payload = "MARK"});
  }

  void finish() {
    samples_.finish();
    if (in_job_ && profile_.censuses.empty() && !profile_.job.starts_with('"')) {
      throw Refusal("unknown format: it starts with JOB, but is not a .hp file");
    }
    profile_.job = unquoted(profile_.job);
    read_run_flags(profile_);
    Definitions definitions(profile_);
    interpret_labels(profile_, definitions);
    // The runtime closes the file with an empty census.
    profile_.finished =
        !profile_.truncated() && profile_.censuses.size() > 1 && profile_.censuses.back().live == 0;
  }

  Input& input_;
  Lines lines_;
  Profile& profile_;
  SampleRecorder samples_;
  std::string begin_word_;
  bool in_job_ = false;
};

}  // namespace

void read_hp(Input& input, Profile& profile) { HpReader(input, profile).read(); }

}  // namespace dragnet::report
