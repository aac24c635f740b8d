#include "hp2report/native/call_tree.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"
#include "hp2report/native/function_names.hpp"
#include "hp2report/native/plumbing.hpp"

namespace dragnet::report::native {
namespace {

std::string place(const std::string& file, std::uint32_t line) {
  return line == 0 || file.empty() ? file : fmt::format("{}:{}", file, line);
}

bool matches_any(const Step& step, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(step, pattern); });
}

class Rewriter {
 public:
  Rewriter(Profile& profile, const NativeLog& log, const std::vector<std::string>& skip)
      : profile_(profile),
        frames_(std::exchange(profile.stacks, {Stack{}})),
        steps_(profile.cost_centres.size()),
        centres_(steps_.size()) {
    for (Index index = kMain + 1; index < steps_.size(); ++index) {
      const auto frame = log.frames.find(profile.cost_centres[index].id);
      if (frame != log.frames.end()) steps_[index] = steps_of(frame->second, log, skip);
    }
    profile.cost_centres.resize(1);
    profile.sites.clear();
  }

  [[nodiscard]] bool has_match(const std::string& pattern) const {
    return std::ranges::any_of(steps_, [&](const std::vector<Step>& steps) {
      return std::ranges::any_of(steps, [&](const Step& step) { return matches(step, pattern); });
    });
  }

  void focus_on(const std::vector<std::string>& patterns) {
    std::vector<bool> frame_matches(steps_.size());
    for (Index frame = 0; frame < steps_.size(); ++frame) {
      frame_matches[frame] = std::ranges::any_of(
          steps_[frame], [&](const Step& step) { return matches_any(step, patterns); });
    }
    std::vector<bool> passes(frames_.size());
    for (Index node = kMain + 1; node < frames_.size(); ++node) {
      passes[node] = passes[frames_[node].parent] || frame_matches[frames_[node].cost_centre];
    }
    for (Cell& cell : profile_.cells) cell.hidden |= cell.stack == kNone || !passes[cell.stack];
  }

  void rewrite_cells() {
    stack_above_.assign(frames_.size(), kMain);
    for (Index node = kMain + 1; node < frames_.size(); ++node) {
      const Index parent = frames_[node].parent;
      stack_above_[node] = push_steps(stack_above_[parent], frames_[parent].cost_centre, 0);
    }
    for (Cell& cell : profile_.cells) rewrite(cell);
  }

 private:
  // A step on a stack of frames.
  struct Position {
    Index node = kMain;
    std::size_t step = 0;

    [[nodiscard]] bool is_end() const { return node == kMain; }
  };

  const Step& at(Position position) const {
    return steps_[frames_[position.node].cost_centre][position.step];
  }

  Position settled(Position position) const {
    while (!position.is_end() &&
           position.step >= steps_[frames_[position.node].cost_centre].size()) {
      position = {frames_[position.node].parent, 0};
    }
    return position;
  }

  Position caller_of(Position position) const {
    return settled({position.node, position.step + 1});
  }

  // Passes over plumbing, and over the unnamed code that it calls in its own module.
  // `entry` becomes the plumbing that the site called.
  Position find_site(Position innermost, const Step*& entry) const {
    Position site = innermost;
    for (Position next = site; !next.is_end(); next = caller_of(next)) {
      const Step& step = at(next);
      if (!step.is_plumbing) {
        if (step.is_named) break;
        continue;
      }
      if (!at(site).is_plumbing && at(site).module != step.module) break;
      if (step.is_named) entry = &step;
      site = caller_of(next);
    }
    if (!site.is_end()) return site;
    entry = nullptr;
    return innermost;
  }

  void rewrite(Cell& cell) {
    const Position innermost = settled({cell.stack == kNone ? kMain : cell.stack, 0});
    if (innermost.is_end()) {
      cell.stack = kMain;
      cell.site = site_for({}, nullptr, nullptr);
      return;
    }
    const Step* entry = nullptr;
    const Position site = find_site(innermost, entry);
    const Step* named_caller = nullptr;
    for (Position next = site; !at(site).is_named && !next.is_end(); next = caller_of(next)) {
      if (!at(next).is_named || at(next).is_plumbing) continue;
      named_caller = &at(next);
      break;
    }
    const Index frame = frames_[site.node].cost_centre;
    cell.stack = push(push_steps(stack_above_[site.node], frame, site.step + 1), frame, site.step);
    cell.site = site_for(&at(site), entry, named_caller);
  }

  // Pushes a frame's steps from the outermost down to `innermost`.
  Index push_steps(Index stack, Index frame, std::size_t innermost) {
    for (std::size_t step = steps_[frame].size(); step-- > innermost;) {
      if (!steps_[frame][step].is_plumbing) stack = push(stack, frame, step);
    }
    return stack;
  }

  // A function that calls itself is one step, however deep it goes.
  Index push(Index stack, Index frame, std::size_t step) {
    const Index centre = centre_of(frame, step);
    if (profile_.stacks[stack].cost_centre == centre) return stack;
    const auto next = static_cast<Index>(profile_.stacks.size());
    const auto [known, is_new] = children_.try_emplace({stack, centre}, next);
    if (is_new) profile_.stacks.push_back({stack, centre, next, {}});
    return known->second;
  }

  Index centre_of(Index frame, std::size_t index) {
    centres_[frame].resize(steps_[frame].size(), kNone);
    if (centres_[frame][index] != kNone) return centres_[frame][index];
    const Step& step = steps_[frame][index];
    const auto next = static_cast<Index>(profile_.cost_centres.size());
    const auto [known, is_new] =
        centre_ids_.try_emplace({step.function, step.module, step.declared_at}, next);
    if (is_new) {
      profile_.cost_centres.push_back({step.function, step.module->name, step.declared_at, next});
    }
    return centres_[frame][index] = known->second;
  }

  // Its type is the container or wrapper that it went through.
  Index site_for(const Step* step, const Step* entry, const Step* named_caller) {
    const auto next = static_cast<Index>(profile_.sites.size());
    const auto [known, is_new] = site_ids_.try_emplace({step, entry, named_caller}, next);
    if (!is_new) return known->second;
    Site& site = profile_.sites.emplace_back();
    site.address = next + 1;
    site.named = true;
    site.label = step != nullptr ? step->function : "(unknown)";
    if (named_caller != nullptr) site.label += " under " + named_caller->function;
    if (step != nullptr) {
      site.module = step->module->name;
      site.location = step->location;
    }
    site.description = entry != nullptr ? entry->function : "malloc";
    const std::string_view scope = scope_of(site.description);
    site.type = scope.empty() ? site.description : scope;
    site.closure_type = "BLOCK";
    return next;
  }

  Profile& profile_;
  const std::vector<Stack> frames_;          // the log's own tree
  std::vector<std::vector<Step>> steps_;     // by the log's cost centre
  std::vector<std::vector<Index>> centres_;  // likewise, for each step
  std::vector<Index> stack_above_;           // by node: the new stack of its callers
  absl::flat_hash_map<std::pair<Index, Index>, Index> children_;
  absl::flat_hash_map<std::tuple<std::string_view, const Module*, std::string_view>, Index>
      centre_ids_;
  absl::flat_hash_map<std::tuple<const Step*, const Step*, const Step*>, Index> site_ids_;
};

}  // namespace

bool matches(const Step& step, const std::string& pattern) {
  const auto fits = [&](const char* text) {
    return pattern == text || fnmatch(pattern.c_str(), text, 0) == 0;
  };
  for (std::size_t at = 0; at != std::string::npos;) {
    if (fits(step.function.c_str() + at)) return true;
    at = step.function.find("::", at);
    if (at != std::string::npos) at += 2;
  }
  return fits(step.module->name.c_str());
}

std::vector<Step> steps_of(const Frame& frame, const NativeLog& log,
                           const std::vector<std::string>& skip) {
  const Module& module = log.modules.at(frame.module);
  const Call unknown;
  const std::vector<Call>& calls = frame.name.calls;
  std::vector<Step> steps;
  for (const Call& call : calls.empty() ? std::span(&unknown, 1) : std::span(calls)) {
    Step step{shortened(call.function), place(call.file, call.line),
              place(call.file, call.declared_line), &module, !call.function.empty()};
    if (frame.module == format::native::kNoModule) {
      step.function = module.name;
    } else if (!step.is_named) {
      const std::uint64_t start = frame.name.function_start;
      step.function = fmt::format("{}+{:#x}", module.name, start != 0 ? start : frame.address);
    }
    step.is_plumbing =
        is_plumbing(step.is_named ? std::string_view(step.function) : "", call.file, module) ||
        matches_any(step, skip);
    steps.push_back(std::move(step));
  }
  return steps;
}

void rewrite_stacks(Profile& profile, const NativeLog& log, const std::vector<std::string>& skip,
                    const std::vector<std::string>& focus) {
  Rewriter rewriter(profile, log, skip);
  for (const std::string& pattern : skip) {
    if (rewriter.has_match(pattern)) continue;
    profile.warnings.push_back(fmt::format("--skip {} matches no function", printable(pattern)));
  }
  if (!focus.empty()) {
    if (std::ranges::none_of(focus, [&](const auto& name) { return rewriter.has_match(name); })) {
      throw Refusal("--focus {0} matches no function on any stack; for part of a name use '*{0}*'",
                    printable(focus.front()));
    }
    rewriter.focus_on(focus);
  }
  rewriter.rewrite_cells();
}

}  // namespace dragnet::report::native
