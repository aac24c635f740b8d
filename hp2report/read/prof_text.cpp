// GHC's text report from -p, -P and -pa: totals, a table of cost centres, and the call tree.
#include <algorithm>
#include <cmath>

#include "hp2report/read/definitions.hpp"
#include "hp2report/read/limits.hpp"
#include "hp2report/read/lines.hpp"
#include "hp2report/read/readers.hpp"

namespace dragnet::report {
namespace {

constexpr auto kMissing = std::string_view::npos;

// Percentages of all time and all allocation.
using Shares = std::array<double, 2>;
constexpr std::array kSharedCosts = {&Costs::ticks, &Costs::allocated};

// Where a table's heading puts its columns, in code points.
struct Columns {
  explicit Columns(std::string_view heading)
      : module(heading.find("MODULE")),
        id(heading.find(" no.")),
        width(heading.size()),
        has_source(heading.find(" SRC") != kMissing),
        has_ticks(heading.find(" ticks") != kMissing) {}

  std::size_t module;
  std::size_t id;  // missing in the table of cost centres
  std::size_t width;
  bool has_source;
  bool has_ticks;
};

struct ReportRow {
  std::string_view label;
  std::string_view module;
  std::string_view location;
  std::size_t indent = 0;  // unknown when the label is empty
  std::uint32_t id = 0;
  Costs costs;  // ticks and bytes only if the table has them
  Shares own{};
  Shares inherited{};
};

std::size_t offset_of_column(std::string_view line, std::size_t column) {
  std::size_t offset = 0;
  for (; offset < line.size(); ++offset) {
    const bool continuation = (line[offset] & 0xC0) == 0x80;
    if (!continuation && column-- == 0) break;
  }
  return offset;
}

bool take_shares(std::string_view& line, Shares& shares) {
  for (double* share : {&shares[1], &shares[0]}) {
    const std::string_view word = take_last_word(line);
    const std::optional<double> value = word.ends_with("nan") ? 0 : parse_decimal(word);
    if (!value) return false;
    *share = std::clamp(*value, 0.0, 100.0);
  }
  return true;
}

// Before GHC 8.0.2 an id of six digits filled its column, and ran into the longest module name.
bool take_id(std::string_view& line, const Columns& columns, std::uint32_t& id) {
  std::size_t start = line.find_last_not_of("0123456789") + 1;
  if (start > 0 && line[start - 1] != ' ' && columns.id >= 2) {
    const std::size_t column = offset_of_column(line, columns.id - 2);
    if (column > start && column < line.size()) start = column;
  }
  const std::optional<std::uint64_t> number = parse_whole(line.substr(start));
  id = static_cast<std::uint32_t>(number.value_or(0));
  line = line.substr(0, start);
  return number.has_value();
}

// Wide numbers overflow their columns, so they are taken from the right. Names can hold spaces or
// be empty, so the module is found by its column, unless an old report's label overran that.
std::optional<ReportRow> parse_row(std::string_view line, const Columns& columns) {
  ReportRow row;
  if (columns.has_ticks) {
    const auto bytes = parse_whole(take_last_word(line));
    const auto ticks = parse_whole(take_last_word(line));
    if (!bytes || !ticks) return std::nullopt;
    row.costs = {0, static_cast<double>(*ticks), static_cast<double>(*bytes)};
  }
  const bool in_tree = columns.id != kMissing;
  if ((in_tree && !take_shares(line, row.inherited)) || !take_shares(line, row.own))
    return std::nullopt;
  if (in_tree) {
    const auto entries = parse_whole(take_last_word(line));
    if (!entries || !take_id(line, columns, row.id)) return std::nullopt;
    row.costs.entries = *entries;
  }
  row.indent = line.find_first_not_of(' ');
  const std::size_t module = offset_of_column(line, columns.module);
  if (module > 0 && module < line.size() && line[module - 1] == ' ' && line[module] != ' ') {
    row.label = trimmed(line.substr(0, module));
    line.remove_prefix(module);
  } else {
    row.label = take_first_word(line);
  }
  row.module = take_first_word(line);
  if (columns.has_source) row.location = line;
  return row;
}

// The digits of "73,400,320 bytes", whatever separates them.
std::uint64_t number_before(std::string_view line, std::string_view unit) {
  line = line.substr(0, line.find(unit));
  std::uint64_t number = 0;
  for (const char c : line.substr(line.find_last_of("=(") + 1)) {
    if (c >= '0' && c <= '9') number = 10 * number + static_cast<unsigned>(c - '0');
  }
  return number;
}

class ProfTextReader {
 public:
  ProfTextReader(Input& input, Profile& profile)
      : input_(input),
        lines_(input),
        profile_(profile),
        definitions_(profile),
        totals_(profile.time.emplace()) {}

  void read() {
    read_title();
    std::optional<Columns> columns;
    std::optional<std::string_view> line;
    while ((line = next_line()) && !(columns && columns->id != kMissing)) {
      if (trimmed(*line).starts_with("COST CENTRE")) {
        columns.emplace(*line);
      } else if (!columns) {
        take_header_line(trimmed(*line));
      } else if (const auto row = parse_row(*line, *columns); row && lines_.ended()) {
        take_summary_row(*row, *columns);
      }
    }
    if (totals_seen_ < 2) throw Refusal("the time profile is cut short before its totals");
    for (; line && columns && take_tree_row(*line, *columns);) line = next_line();
    judge_end(line);
    totals_.exact = columns && columns->has_ticks;
    if (!totals_.exact) share_out_totals();
    profile_.end_time = totals_.seconds;
    profile_.finished = !profile_.truncated();
  }

 private:
  struct Node {
    Shares own{};
    Shares inherited{};
    Shares callees{};  // what its children inherit
    std::size_t children = 0;

    // What it inherits from children that have not come yet, and how far rounding can move that.
    [[nodiscard]] double unexplained(std::size_t cost) const {
      return inherited[cost] - own[cost] - callees[cost];
    }
    [[nodiscard]] double tolerance() const { return 0.051 * static_cast<double>(children + 3); }
  };

  std::optional<std::string_view> next_line() {
    for (;;) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line || line->find('\xc2') == kMissing) return line;
      respaced_ = with_plain_spaces(*line);
      respaced_.erase(respaced_.find_last_not_of(' ') + 1);
      if (!respaced_.empty()) return respaced_;
    }
  }

  void read_title() {
    while (const auto line = next_line()) {
      const std::size_t title = line->find("Time and Allocation Profiling Report");
      if (title == kMissing) continue;
      profile_.date = trimmed(line->substr(0, title));
      return;
    }
    throw Refusal(
        "it lists the retainer sets of a -hr run and has no figures; give that run's .hp file");
  }

  void take_header_line(std::string_view line) {
    if (line.starts_with("total time") && line.ends_with(')')) {
      ++totals_seen_;
      totals_.ticks = number_before(line, "ticks");
      std::string_view seconds = line.substr(line.find('=') + 1);
      totals_.seconds = std::clamp(parse_decimal(take_first_word(seconds)).value_or(0), 0.0, 1e10);
      std::string_view tick = line.substr(line.find('@') + 1);
      const auto length = static_cast<double>(parse_whole(take_first_word(tick)).value_or(0));
      totals_.tick_seconds = length / (tick.starts_with("ms") ? 1e3 : 1e6);
    } else if (line.starts_with("total alloc") && line.find("bytes") != kMissing) {
      ++totals_seen_;
      totals_.allocated = number_before(line, "bytes");
    } else if (profile_.job.empty()) {
      profile_.job = line;
    }
  }

  void take_summary_row(const ReportRow& row, const Columns& columns) {
    if (columns.has_ticks) return;
    limits::require_room(totals_.stated.size(), limits::kDefinitions, "cost centres");
    totals_.stated.emplace_back(definitions_.cost_centre_named(row.label, row.module, row.location),
                                Costs{0, row.own[0] / 100 * static_cast<double>(totals_.ticks),
                                      row.own[1] / 100 * static_cast<double>(totals_.allocated)});
  }

  // A row without a label shows no indent. It goes under the deepest caller with room for it.
  [[nodiscard]] std::size_t depth_with_room_for(const ReportRow& row) const {
    std::size_t depth = path_.size();
    for (; depth > 1; --depth) {
      const Node& caller = nodes_[path_[depth - 1]];
      const auto fits = [&](std::size_t cost) {
        return caller.unexplained(cost) + caller.tolerance() >= row.inherited[cost];
      };
      if (fits(0) && fits(1)) break;
    }
    return depth;
  }

  bool take_tree_row(std::string_view line, const Columns& columns) {
    const std::optional<ReportRow> row = parse_row(line, columns);
    if (!row) return false;
    if (path_.empty()) {
      margin_ = row->indent;
      narrowest_ = std::min(line.size(), columns.width);
      if (!lines_.ended() && line.size() < columns.width) return false;
    } else if (row->indent <= margin_ || line.size() < narrowest_) {
      return false;
    }
    Index stack = kMain;
    if (!path_.empty()) {
      path_.resize(row->label.empty() ? depth_with_room_for(*row)
                                      : std::min(row->indent - margin_, path_.size()));
      stack = definitions_.add_stack(
          path_.back(), definitions_.cost_centre_named(row->label, row->module, row->location));
      Node& caller = nodes_[path_.back()];
      ++caller.children;
      for (const std::size_t cost : {0, 1}) caller.callees[cost] += row->inherited[cost];
    }
    profile_.stacks[stack].id = row->id;
    profile_.stacks[stack].costs = row->costs;
    nodes_.push_back({row->own, row->inherited});
    path_.push_back(stack);
    ++totals_.nodes;
    return true;
  }

  // The tree has no end marker, but a whole one explains all that its last callers inherit.
  void judge_end(std::optional<std::string_view> stray) {
    const bool whole = !path_.empty() && std::ranges::all_of(path_, [this](Index stack) {
      const Node& node = nodes_[stack];
      return std::max(node.unexplained(0), node.unexplained(1)) <= node.tolerance();
    });
    if (stray && !lines_.ended()) {
      profile_.damage = lines_.damage("the file ends inside a line");
    } else if (!whole || (!stray && !input_.trouble().empty())) {
      profile_.damage = lines_.damage(stray ? "expected a row of the call tree"
                                            : "the file ends inside the call tree");
    } else if (stray && !trimmed(*stray).starts_with("Retainer")) {
      profile_.warnings.push_back(
          fmt::format("the text from line {} on is not part of the call tree, and was not read",
                      lines_.number()));
    }
  }

  // Most rows round to 0.0%, so their own shares do not add up. Each caller's amount is divided
  // between itself and its callees instead, which keeps the totals.
  void share_out_totals() {
    const Shares totals = {static_cast<double>(totals_.ticks),
                           static_cast<double>(totals_.allocated)};
    std::vector<double> per_percent(nodes_.size());
    for (const std::size_t cost : {0, 1}) {
      for (Index stack = 0; stack < nodes_.size(); ++stack) {
        const Node& node = nodes_[stack];
        const double amount =
            stack == kMain ? totals[cost]
                           : per_percent[profile_.stacks[stack].parent] * node.inherited[cost];
        double shares = node.own[cost] + node.callees[cost];
        // Rows that a cut took away keep their share.
        if (profile_.truncated()) shares = std::max(shares, node.inherited[cost]);
        per_percent[stack] = shares > 0 ? amount / shares : 0;
        profile_.stacks[stack].costs.*kSharedCosts[cost] =
            shares > 0 ? per_percent[stack] * node.own[cost] : amount;
      }
    }
  }

  Input& input_;
  Lines lines_;
  std::string respaced_;
  Profile& profile_;
  Definitions definitions_;
  TimeTotals& totals_;
  int totals_seen_ = 0;
  std::vector<Node> nodes_;  // by stack
  std::vector<Index> path_;  // from the root to the last row
  std::size_t margin_ = 0;
  std::size_t narrowest_ = 0;
};

}  // namespace

void read_prof_text(Input& input, Profile& profile) { ProfTextReader(input, profile).read(); }

}  // namespace dragnet::report
