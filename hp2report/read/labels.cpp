#include "hp2report/read/labels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hp2report/model/grouping.hpp"
#include "hp2report/read/lines.hpp"

namespace dragnet::report {
namespace {

std::optional<std::uint64_t> address_in(std::string_view label) {
  if (label.starts_with("0x")) return parse_whole(label.substr(2), 16);
  // Windows prints %p as 16 digits.
  return label.size() == 16 ? parse_whole(label, 16) : std::nullopt;
}

View guess_breakdown(const std::vector<Cell>& cells) {
  const auto all = [&](auto test) { return std::ranges::all_of(cells, test, &Cell::label); };
  const auto any = [&](auto test) { return std::ranges::any_of(cells, test, &Cell::label); };
  using Label = std::string_view;
  if (cells.empty()) return View::label;
  if (all([](Label label) { return address_in(label).has_value(); })) return View::site;
  if (all([](Label label) { return std::ranges::count(kStateLabels, label) > 0; })) {
    return View::biography;
  }
  if (any([](Label label) { return without_id(label) != label; }) && all([](Label label) {
        return without_id(label) != label || label == "MAIN" || label == "MANY";
      })) {
    const bool sets =
        any([](Label label) { return label == "MANY" || label.ends_with(",SYSTEM"); });
    return sets ? View::retainer : View::stack;
  }
  if (any([](Label label) {
        return label.starts_with("THUNK") || label.starts_with("FUN_") ||
               label.starts_with("ghc-prim:");
      })) {
    return View::closure_type;
  }
  return View::label;
}

// "(262)inner/outer". A slash with no name on one side is part of an operator, as in "</>".
Index stack_spelt(std::string_view label, Definitions& definitions) {
  std::string_view path = without_id(label);
  if (label == "MAIN") return kMain;
  const auto is_symbol = [](char c) {
    return std::string_view("!#$%&*+./<=>?@^|-~:").find(c) != std::string_view::npos;
  };
  Index stack = kMain;
  const auto push = [&](std::string_view frame) {
    const bool caf = frame.ends_with(".CAF");
    const std::string_view module = caf ? frame.substr(0, frame.size() - 4) : "";
    stack =
        definitions.child_of(stack, definitions.cost_centre_named(caf ? "CAF" : frame, module, ""));
  };
  for (std::size_t at = path.size(); at-- > 1;) {
    if (path[at] != '/' || at + 1 == path.size()) continue;
    if (is_symbol(path[at - 1]) && is_symbol(path[at + 1]) && path.substr(at + 1) != "...")
      continue;
    push(path.substr(at + 1));
    path = path.substr(0, at);
  }
  push(path);
  return stack;
}

}  // namespace

void note_filter(Profile& profile, char letter, std::string_view list) {
  if (list.empty()) return;
  if (!profile.run_filters.empty()) profile.run_filters += ' ';
  profile.run_filters += fmt::format("-h{}{}", letter, list);
  if (letter == 'b') profile.run_states = StateSet::parse(list).value_or(StateSet::all());
}

void interpret_labels(Profile& profile, Definitions& definitions) {
  if (profile.breakdown == View::label) profile.breakdown = guess_breakdown(profile.cells);
  profile.has_biography = profile.breakdown == View::biography;
  profile.has_retainers = profile.breakdown == View::retainer;
  profile.has_stacks = profile.breakdown == View::stack;
  for (Cell& cell : profile.cells) {
    if (profile.breakdown == View::site) {
      if (const auto address = address_in(cell.label)) cell.site = definitions.site_at(*address);
    } else if (profile.breakdown == View::stack && cell.stack == kNone) {
      cell.stack = stack_spelt(cell.label, definitions);
    } else if (profile.breakdown == View::era) {
      cell.era = static_cast<std::uint32_t>(parse_whole(cell.label).value_or(0));
    }
  }
}

}  // namespace dragnet::report
