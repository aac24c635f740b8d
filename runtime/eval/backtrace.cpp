#include "runtime/eval/backtrace.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include "dragnet/lazy.hpp"
#include "profiler/output/time_report.hpp"
#include "runtime/profile/names.hpp"

namespace dragnet::runtime {
namespace {

constexpr std::size_t kLongestCycle = 12;
constexpr std::size_t kMostLines = 60;

struct Run {
  std::size_t period = 1;
  std::size_t repeats = 1;
};

// The repeating run at the start that covers the most frames.
Run longest_run(std::span<const Site* const> sites) {
  Run best;
  for (std::size_t period = 1; period <= kLongestCycle && period < sites.size(); ++period) {
    const auto end = std::ranges::mismatch(sites.subspan(period), sites).in1;
    const Run run{period, static_cast<std::size_t>(end - sites.begin()) / period};
    if (run.repeats > 1 && run.period * run.repeats > best.period * best.repeats) best = run;
  }
  return best;
}

std::string frame_line(const Site& site) {
  const Info& info = site.info;
  const char* const role = info.kind == Kind::thunk         ? "thunk in "
                           : info.kind == Kind::catch_frame ? "catch in "
                                                            : "";
  return fmt::format("  {}{}.{} ({})", role, module_of(*info.where), label_of(*info.where),
                     location_of(*info.where));
}

void print_throw(const std::type_info& type) {
  std::string text =
      fmt::format("*** Exception (reporting due to +RTS -xc): {}\n", type_name(type));
  if constexpr (kProfiling) {
    const LockedProfiler profiler;
    const profiler::StackTree& stacks = profiler->catalogue().stacks;
    const char* relation = "under";
    for (const profiler::CostCentreId id : stacks.path(hot.stack)) {
      const profiler::CostCentre& centre = stacks.centres()[id];
      text +=
          fmt::format("  {} {}.{} ({})\n", relation, centre.module, centre.label, centre.location);
      relation = "called from";
    }
  }
  const std::string frames = describe_frames(hot.frame);
  profiler::write_all(STDERR_FILENO, frames.empty() ? text : text + frames + "\n");
}

}  // namespace

std::string describe_frames(std::span<const InfoId> frames) {
  std::vector<const Site*> sites;
  for (const InfoId id : frames) {
    const Site* const site = info_entries[id].site;
    if (site->info.where->source.file != nullptr) sites.push_back(site);
  }
  if (sites.empty()) return {};

  std::vector<std::string> lines{"Evaluation stack, innermost first:"};
  std::span<const Site* const> left = sites;
  while (!left.empty() && lines.size() < kMostLines) {
    const Run run = longest_run(left);
    for (const Site* site : left.first(run.period)) lines.push_back(frame_line(*site));
    const std::string repeats = profiler::with_commas(run.repeats);
    if (run.repeats > 1 && run.period == 1) lines.back() += fmt::format(", {} times", repeats);
    if (run.period > 1) lines.push_back(fmt::format("    those {}, {} times", run.period, repeats));
    left = left.subspan(run.period * run.repeats);
  }
  if (!left.empty())
    lines.push_back(fmt::format("  and {} more", profiler::with_commas(left.size())));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string describe_frames(const Frame* top) {
  std::vector<InfoId> frames;
  for (; top != nullptr; top = top->previous) frames.push_back(top->info);
  return describe_frames(frames);
}

std::string describe_exception(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const NonTermination& loop) {
    return loop.backtrace().empty() ? loop.what() : loop.what() + ("\n" + loop.backtrace());
  } catch (const std::exception& other) {
    return other.what();
  } catch (...) {
    return "uncaught exception of type " + type_name(*abi::__cxa_current_exception_type());
  }
}

// -xc must see the stack at the throw, and the standard library's throws too, so this stands in
// front of the C++ runtime's entry point. It is weak so that a static libstdc++ still links,
// except where it would lose to AddressSanitizer's own weak one.
#ifdef DRAGNET_ASAN
#define DRAGNET_YIELDING
#else
#define DRAGNET_YIELDING [[gnu::weak]]
#endif
extern "C" DRAGNET_YIELDING [[gnu::visibility("default")]] void observe_throw(
    void* object, std::type_info* type, void (*destroy)(void*)) asm("__cxa_throw");

void observe_throw(void* object, std::type_info* type, void (*destroy)(void*)) {
  static const auto next =
      reinterpret_cast<decltype(&observe_throw)>(dlsym(RTLD_NEXT, "__cxa_throw"));
  if (hot.capability != nullptr && flags().trace_exceptions &&
      *type != typeid(profiler::LimitReached)) {
    print_throw(*type);
  }
  next(object, type, destroy);
}

}  // namespace dragnet::runtime
