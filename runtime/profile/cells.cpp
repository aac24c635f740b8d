#include "runtime/profile/cells.hpp"

#include "dragnet/cost_centre.hpp"
#include "runtime/profile/names.hpp"
#include "runtime/profile/sites.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

constinit std::atomic<std::uint32_t> allocation_era = 0;

// Under the profiler's lock. These keep demangling to once for each name.
struct KnownNames {
  absl::flat_hash_map<InfoId, profiler::SiteId> sites;
  absl::flat_hash_map<const Where*, profiler::CostCentreId> centres;
};

template <class Map, class Key, class Make>
std::uint32_t remembered(Map& memo, const Key& key, Make make) {
  if (const auto known = memo.find(key); known != memo.end()) return known->second;
  const std::uint32_t answer = make();
  return memo[key] = answer;
}

template <class Intern>
std::uint32_t under_current_stack(Memo& memo, std::uint32_t action, Intern intern) {
  return memo.answer(action, hot.stack, [&] {
    const int program_errno = errno;
    const std::uint32_t answer = intern(LockedProfiler());
    errno = program_errno;
    return answer;
  });
}

}  // namespace

CellId intern_cell(const LockedProfiler& profiler, InfoId id, StackId stack) {
  const Kind kind = info_entries[id].kind;
  const bool inherent = !kProfiling || kind == Kind::blackhole || kind == Kind::foreign;
  return profiler.within_limits([&](profiler::Catalogue& catalogue) {
    const profiler::SiteId site = remembered(forever<KnownNames>().sites, id,
                                             [&] { return catalogue.intern(describe_site(id)); });
    const std::size_t known = catalogue.cells().size();
    const CellId cell = catalogue.intern(profiler::Cell{stack, site, allocation_era, inherent});
    if (cell == known) cell_stacks[cell] = stack;
    return cell;
  });
}

StackId caf_stack(const Where& where) {
  return LockedProfiler().within_limits([&](profiler::Catalogue& catalogue) {
    const auto centre = catalogue.stacks.intern({"CAF", module_of(where), "<entire-module>", true});
    return catalogue.stacks.child(profiler::builtin::main, centre);
  });
}

std::uint32_t current_user_era() { return allocation_era; }

void change_user_era(std::uint32_t era) {
  if (!kProfiling || allocation_era.exchange(era) == era) return;
  // Each will take its empty memo as the sign to empty its caches.
  for (Capability& capability : world().capabilities) capability.cells.clear();
}

}  // namespace dragnet::runtime

namespace dragnet::detail {

using namespace runtime;  // NOLINT

constinit StackId cell_stacks[profiler::kMaxIds] = {};

namespace {

DRAGNET_INLINE void fill_cache(CellCache& cache, StackId stack, CellId cell) {
  const auto era = static_cast<std::uint64_t>(hot.tally.born_now);
  cache = {{stack}, era << 32 | cell, &hot.tally.cells[cell]};
}

DRAGNET_INLINE StackId fill_cache(PushCache& cache, StackId stack, StackId pushed) {
  cache.stack = stack;
  cache.pushed = pushed;
  cache.entries = &hot.entries[pushed];
  return pushed;
}

[[gnu::noinline]] Closure* header_in_general(const Site& site, CellCache& cache, Closure* closure,
                                             std::int64_t bytes) noexcept {
  Capability& capability = this_capability();
  const CellId cell =
      under_current_stack(capability.cells, site.id, [&](const LockedProfiler& profiler) {
        const CellId first = intern_cell(profiler, site.id, hot.stack);
        if (site.info.kind != Kind::thunk) return first;
        // Made together, so they are consecutive unless a limit has ended the profile.
        intern_cell(profiler, site.id + 1, hot.stack);
        return intern_cell(profiler, site.id + 2, hot.stack) == first + 2 ? first : 0;
      });
  if (cache.stack == SiteCache::kEmpty) capability.cell_caches.push_back(&cache);
  fill_cache(cache, hot.stack, cell);
  write_header(closure, site, cache, bytes);
  return closure;
}

[[gnu::noinline]] StackId push_in_general(const Where& centre, PushCache& cache) noexcept {
  Capability& capability = this_capability();
  if (cache.stack == SiteCache::kEmpty) {
    capability.push_caches.push_back(&cache);
    cache.centre = LockedProfiler().within_limits([&](profiler::Catalogue& catalogue) {
      return remembered(forever<KnownNames>().centres, &centre, [&] {
        return catalogue.stacks.intern({label_of(centre), module_of(centre), location_of(centre)});
      });
    });
  }
  const StackId pushed =
      under_current_stack(capability.pushes, cache.centre, [&](const LockedProfiler& profiler) {
        return profiler.within_limits([&](profiler::Catalogue& catalogue) {
          return catalogue.stacks.push(hot.stack, cache.centre);
        });
      });
  return fill_cache(cache, hot.stack, pushed);
}

[[gnu::noinline]] StackId merge_in_general(StackId function) noexcept {
  return under_current_stack(this_capability().merges, function,
                             [&](const LockedProfiler& profiler) {
                               return profiler.within_limits([&](profiler::Catalogue& catalogue) {
                                 return catalogue.stacks.enter_function(hot.stack, function);
                               });
                             });
}

}  // namespace

// Only a thread with a capability has a cache that is not empty.
Closure* write_header_slowly(const Site& site, CellCache& cache, Closure* closure,
                             std::int64_t bytes) noexcept {
  const StackId stack = hot.stack;
  const CellId* const cell =
      cache.stack != SiteCache::kEmpty ? hot.capability->cells.recent(site.id, stack) : nullptr;
  if (cell == nullptr) return header_in_general(site, cache, closure, bytes);
  fill_cache(cache, stack, *cell);
  write_header(closure, site, cache, bytes);
  return closure;
}

StackId look_up_push(const Where& centre, PushCache& cache, StackId stack) noexcept {
  if (cache.stack != SiteCache::kEmpty) {
    if (const StackId* pushed = hot.capability->pushes.recent(cache.centre, stack)) {
      return fill_cache(cache, stack, *pushed);
    }
  }
  return push_in_general(centre, cache);
}

StackId merge_stacks(StackId function, StackId caller) noexcept {
  if (hot.capability != nullptr) {
    if (const StackId* merged = hot.capability->merges.recent(function, caller)) return *merged;
  }
  return merge_in_general(function);
}

}  // namespace dragnet::detail
