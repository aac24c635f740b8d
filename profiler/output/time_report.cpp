#include "profiler/output/time_report.hpp"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "profiler/output/text.hpp"

namespace dragnet::profiler {
namespace {

void add_to(Costs& sum, const Costs& more) {
  sum.entries += more.entries;
  sum.ticks += more.ticks;
  sum.bytes += more.bytes;
}

double percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string one_line(std::string_view text) {
  std::string line = log_text(text);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

// The label, module and source columns, as wide as their widest cell.
class NameColumns {
 public:
  void add(const CostCentre& centre, std::size_t indent) {
    // Readers split these rows at spaces, and GHC allows none in a name.
    const auto word = [](const std::string& name) {
      std::string text = one_line(name);
      std::ranges::replace(text, ' ', '_');
      return text;
    };
    rows_.push_back({std::string(indent, ' ') + word(centre.label), word(centre.module),
                     one_line(centre.location)});
    for (std::size_t i = 0; i < 3; ++i) widths_[i] = std::max(widths_[i], width(rows_.back()[i]));
  }

  [[nodiscard]] std::string heading() const { return joined(rows_[0]); }
  [[nodiscard]] std::string row(std::size_t index) const { return joined(rows_[index + 1]); }

 private:
  using Row = std::array<std::string, 3>;

  static std::size_t width(const std::string& text) {
    return utf8::distance(text.begin(), text.end());
  }
  [[nodiscard]] std::string joined(const Row& row) const {
    std::string text;
    for (std::size_t i = 0; i < 3; ++i)
      text += row[i] + std::string(widths_[i] - width(row[i]) + 1, ' ');
    return text;
  }

  std::vector<Row> rows_{{"COST CENTRE", "MODULE", "SRC"}};
  std::array<std::size_t, 3> widths_{11, 6, 3};
};

class Report {
 public:
  Report(const Flags& flags, const StackTree& stacks, std::vector<Costs> costs)
      : flags_(flags),
        stacks_(stacks),
        everything_(flags.time_report >= TimeReport::everything),
        detailed_(flags.time_report >= TimeReport::detailed),
        own_(std::move(costs)),
        children_(own_.size()) {
    // The profiler's own time is left out of the totals too.
    if (!everything_) std::fill(&own_[builtin::system], &own_[builtin::count - 1] + 1, Costs{});
    inherited_ = own_;
    for (auto stack = static_cast<StackId>(own_.size() - 1); stack != builtin::main; --stack) {
      const StackId parent = stacks.nodes()[stack].parent;
      const Costs& below = inherited_[stack];
      add_to(inherited_[parent], below);
      if (everything_ || (below.entries | below.ticks | below.bytes) != 0) {
        children_[parent].push_back(stack);
      }
    }
    for (std::vector<StackId>& siblings : children_) {
      std::ranges::sort(siblings, [&](StackId a, StackId b) {
        return std::tie(own_[b].entries, stacks.top(a).label, a) <
               std::tie(own_[a].entries, stacks.top(b).label, b);
      });
    }
  }

  [[nodiscard]] std::string text() const {
    const Settings& settings = flags_.settings;
    return fmt::format(
        "\t{} Time and Allocation Profiling Report  (Final)\n\n\t   {}\n\n"
        "\ttotal time  = {:11.2f} secs   ({} ticks @ {} us, {} processor{})\n"
        "\ttotal alloc = {:>11} bytes  (excludes profiling overheads)\n\n{}\n\n{}",
        report_date(), one_line(settings.job), seconds(), total().ticks, tick_microseconds(),
        flags_.capabilities, flags_.capabilities == 1 ? "" : "s", with_commas(total().bytes),
        summary(), tree());
  }

  [[nodiscard]] std::string json() const {
    using Json = nlohmann::ordered_json;
    const Settings& settings = flags_.settings;
    const SplitArguments arguments = split_arguments(settings.arguments);
    Json centres = Json::array();
    for (auto id = stacks_.centres().size(); id-- > 0;) {
      const CostCentre& centre = stacks_.centres()[id];
      centres.push_back({{"id", id},
                         {"label", centre.label},
                         {"module", centre.module},
                         {"src_loc", centre.location},
                         {"is_caf", centre.is_caf}});
    }
    // A child's id is above its parent's, so it is finished first.
    std::vector<Json> nodes(own_.size());
    for (auto stack = nodes.size(); stack-- > 0;) {
      nodes[stack] = {{"id", stacks_.nodes()[stack].top},
                      {"entries", own_[stack].entries},
                      {"alloc", own_[stack].bytes},
                      {"ticks", own_[stack].ticks},
                      {"children", Json::array()}};
      for (const StackId child : children_[stack]) {
        nodes[stack]["children"].push_back(std::move(nodes[child]));
      }
    }
    Json report = {{"program", settings.program},
                   {"arguments", arguments.program},
                   {"rts_arguments", arguments.runtime},
                   {"end_time", report_date()},
                   {"initial_capabilities", flags_.capabilities},
                   {"total_time", std::round(seconds() * 100) / 100},
                   {"total_ticks", total().ticks},
                   {"tick_interval", tick_microseconds()},
                   {"total_alloc", total().bytes}};
    report["cost_centres"] = std::move(centres);
    report["profile"] = std::move(nodes[builtin::main]);
    return report.dump(0, ' ', false, Json::error_handler_t::replace) + "\n";
  }

 private:
  [[nodiscard]] const Costs& total() const { return inherited_[builtin::main]; }
  [[nodiscard]] std::int64_t tick_microseconds() const {
    return flags_.settings.tick.count() / 1000;
  }
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(flags_.settings.tick * total().ticks).count() /
           flags_.capabilities;
  }
  [[nodiscard]] std::string end_of_heading() const {
    return detailed_ ? "  ticks     bytes\n\n" : "\n\n";
  }
  [[nodiscard]] std::string end_of_row(const Costs& costs) const {
    return detailed_ ? fmt::format("  {:5} {:9}\n", costs.ticks, costs.bytes) : "\n";
  }

  [[nodiscard]] std::string summary() const {
    std::vector<Costs> by_centre(stacks_.centres().size());
    for (std::size_t stack = 0; stack < own_.size(); ++stack) {
      add_to(by_centre[stacks_.nodes()[stack].top], own_[stack]);
    }
    std::vector<CostCentreId> shown;
    for (auto id = static_cast<CostCentreId>(by_centre.size()); id-- > 0;) {
      if (everything_ || by_centre[id].ticks > total().ticks / 100 ||
          by_centre[id].bytes > total().bytes / 100) {
        shown.push_back(id);
      }
    }
    std::ranges::stable_sort(shown, std::greater{}, [&](auto id) { return by_centre[id].ticks; });

    NameColumns names;
    for (const CostCentreId id : shown) names.add(stacks_.centres()[id], 0);
    std::string text = names.heading() + " %time %alloc" + end_of_heading();
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const Costs& costs = by_centre[shown[i]];
      text += fmt::format("{}{:6.1f} {:6.1f}{}", names.row(i), percent(costs.ticks, total().ticks),
                          percent(costs.bytes, total().bytes), end_of_row(costs));
    }
    return text;
  }

  [[nodiscard]] std::string tree() const {
    NameColumns names;
    std::vector<StackId> shown;
    for (std::vector<std::pair<StackId, std::size_t>> pending{{builtin::main, 0}};
         !pending.empty();) {
      const auto [stack, depth] = pending.back();
      pending.pop_back();
      shown.push_back(stack);
      names.add(stacks_.top(stack), depth);
      for (auto child = children_[stack].rbegin(); child != children_[stack].rend(); ++child) {
        pending.emplace_back(*child, depth + 1);
      }
    }

    const std::size_t id_width = std::max<std::size_t>(3, std::to_string(own_.size()).size());
    std::string text = fmt::format(
        "{:{}}individual      inherited\n{}{:<{}}     entries  %time %alloc   %time %alloc{}", "",
        names.heading().size() + id_width + 16, names.heading(), "no.", id_width, end_of_heading());
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const Costs& own = own_[shown[i]];
      const Costs& inherited = inherited_[shown[i]];
      text +=
          fmt::format("{}{:<{}} {:11}  {:5.1f}  {:5.1f}   {:5.1f}  {:5.1f}{}", names.row(i),
                      shown[i], id_width, own.entries, percent(own.ticks, total().ticks),
                      percent(own.bytes, total().bytes), percent(inherited.ticks, total().ticks),
                      percent(inherited.bytes, total().bytes), end_of_row(own));
    }
    return text;
  }

  const Flags& flags_;
  const StackTree& stacks_;
  bool everything_;
  bool detailed_;
  std::vector<Costs> own_;
  std::vector<Costs> inherited_;
  std::vector<std::vector<StackId>> children_;
};

}  // namespace

std::string time_report(const Flags& flags, const StackTree& stacks, std::vector<Costs> costs) {
  const Report report(flags, stacks, std::move(costs));
  return flags.time_report == TimeReport::json ? report.json() : report.text();
}

std::string retainer_report(const Settings& settings, const Catalogue& catalogue) {
  std::string text = one_line(settings.job) + "\n\nRetainer sets created during profiling:\n";
  for (RetainerSetId set = RetainerSets::kMany + 1; set < catalogue.retainer_sets.size(); ++set) {
    std::vector<std::string> names;
    for (const StackId retainer : catalogue.retainer_sets.members(set)) {
      std::vector<std::string> path;
      for (const CostCentreId id : catalogue.stacks.path(retainer)) {
        const CostCentre& centre = catalogue.stacks.centres()[id];
        path.push_back(one_line(centre.module + "." + centre.label));
      }
      if (path.empty()) path.emplace_back("MAIN.MAIN");
      names.push_back(fmt::format("<{}>", fmt::join(path, ",")));
    }
    text += fmt::format("SET {} = {{{}}}\n", set, fmt::join(names, ", "));
  }
  return text;
}

std::string with_commas(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

}  // namespace dragnet::profiler
