#include "runtime/heap/pass.hpp"

#include <algorithm>

#include "dragnet/function.hpp"
#include "runtime/heap/accounts.hpp"
#include "runtime/heap/slabs.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

using profiler::RetainerSetId;
using profiler::RetainerSets;

std::int32_t references(const Closure* closure) { return closure->count & ~kShared; }
[[maybe_unused]] void set_references(Closure* closure, std::uint32_t value) {
  closure->count = (closure->count & kShared) | static_cast<std::int32_t>(value);
}

// See Note [Roots by subtraction].
class HeapPass {
 public:
  explicit HeapPass(Leftovers& leftovers) : leftovers_(leftovers) {
    std::size_t closures = 0;
    slabs().for_each_closure([&](Closure* closure) {
      ++closures;
      for_each_child(closure, entry_of(closure), [](Closure* child) { --child->count; });
    });
    closures_ = closures;
    slabs().for_each_closure([&](Closure* closure) {
      if (references(closure) != 0) roots_.emplace_back(closure, references(closure));
    });
  }

  // Needs no marks: a closure is reached for the first time when its count comes up from 0.
  [[gnu::noinline]] void free_unreachable() {
    std::size_t reached = 0;
    std::vector<Closure*> pending;
    for (const auto& root : roots_) {
      for (Closure* next = root.first; next != nullptr; ++reached) {
        Closure* const closure = std::exchange(next, nullptr);
        for_each_child(closure, entry_of(closure), [&](Closure* child) {
          if ((child->count++ & ~kShared) != 0) return;
          if (next != nullptr) pending.push_back(next);
          next = child;
        });
        if (next != nullptr || pending.empty()) continue;
        next = pending.back();
        pending.pop_back();
      }
    }
    if (reached != closures_) bury_the_dead([](Closure*) {});
  }

#if DRAGNET_PROFILING
  std::vector<format::RetainerRow> free_unreachable_and_find_retainers() {
    for (const auto& root : roots_) set_references(root.first, RetainerSets::kEmpty);
    mark_with_retainers(LockedProfiler());
    bury_the_dead([&](Closure* living) {
      count_retained(living);
      set_references(living, 0);
    });
    slabs().for_each_closure([](Closure* closure) {
      for_each_child(closure, entry_of(closure), [](Closure* child) { ++child->count; });
    });
    for (const auto& [root, count] : roots_) root->count += count;
    return std::move(rows_);
  }
#endif

 private:
#if DRAGNET_PROFILING
  // Gives each closure the retainers that reach it without passing through another.
  [[gnu::noinline]] void mark_with_retainers(const LockedProfiler& profiler) {
    struct Visit {
      Closure* closure;
      StackId retainer;
    };
    std::vector<Visit> pending;
    for (const auto& root : roots_) pending.push_back({root.first, profiler::builtin::system});

    // Neighbours mostly ask the same question.
    std::pair<RetainerSetId, StackId> asked{RetainerSets::kMany, 0};
    RetainerSetId answer = RetainerSets::kMany;
    // The last child is visited next without going through `pending`, which a list then never uses.
    for (Visit visit{}; visit.closure != nullptr || !pending.empty();) {
      if (visit.closure == nullptr) {
        visit = pending.back();
        pending.pop_back();
      }
      Closure* const closure = std::exchange(visit.closure, nullptr);
      const auto set = static_cast<RetainerSetId>(references(closure));
      if (asked != std::pair(set, visit.retainer)) {
        asked = {set, visit.retainer};
        answer = std::max(RetainerSets::kMany, profiler.within_limits([&](auto& catalogue) {
          return catalogue.retainer_sets.with(set, visit.retainer);
        }));
      }
      if (answer == set) continue;
      set_references(closure, answer);

      const InfoEntry& entry = entry_of(closure);
      if (is_retainer(entry.kind)) {
        if (set != RetainerSets::kEmpty) continue;
        visit.retainer = cell_stacks[closure->cell];
      }
      for_each_child(closure, entry, [&](Closure* child) {
        if (visit.closure != nullptr) pending.push_back(visit);
        visit.closure = child;
      });
    }
  }
#endif

  // The dead are those whose count is 0.
  template <class Visit>
  void bury_the_dead(Visit visit_living) {
    std::vector<Closure*> dead_arrays;
    slabs().for_each_closure([&](Closure* closure) {
      references(closure) == 0 ? bury(closure, dead_arrays) : visit_living(closure);
    });
    for (Closure* array : dead_arrays) slabs().free_large(array, words_of(array, entry_of(array)));
    accounts.live -= freed_;
    if (freed_ != 0) sweep_heap();
  }

  [[maybe_unused]] static bool is_retainer(Kind kind) {
    return kind == Kind::thunk || kind == Kind::mutable_array || kind == Kind::mutable_variable;
  }

  void bury(Closure* closure, std::vector<Closure*>& dead_arrays) {
    const InfoEntry& entry = entry_of(closure);
    if (entry.kind == Kind::foreign) leftovers_.add(disposer_of(entry), *payload_of<Word>(closure));
    const std::int64_t bytes = bytes_of(closure, entry);
    freed_ += bytes;
#if DRAGNET_PROFILING
    tally_.died(closure->cell, closure->era, bytes);
#endif
    const std::size_t words = words_of(closure, entry);
    if (words > kMaxPayloadWords) return dead_arrays.push_back(closure);
    Slabs::orphan(closure, words);
  }

  void count_retained([[maybe_unused]] Closure* closure) {
#if DRAGNET_PROFILING
    const auto set = static_cast<RetainerSetId>(references(closure));
    if (rows_.empty() || rows_[row_].set != set || rows_[row_].cell != closure->cell) {
      const auto [known, is_new] = row_of_.try_emplace({set, closure->cell}, rows_.size());
      if (is_new) rows_.push_back({set, closure->cell, {}});
      row_ = known->second;
    }
    format::Holding& holding = rows_[row_].holding;
    std::int64_t& state = closure->era == tally_.used_now ? holding.used
                          : was_used(closure->era) != 0   ? holding.idle
                                                          : holding.unused;
    state += bytes_of(closure, entry_of(closure));
#endif
  }

  Leftovers& leftovers_;
  // Any ledger will do, and the timer thread has none of its own.
  [[maybe_unused]] const Tally& tally_ = world().capabilities.front().ledger.tally();
  std::vector<std::pair<Closure*, std::int32_t>> roots_;
  std::size_t closures_ = 0;
  std::int64_t freed_ = 0;

  std::vector<format::RetainerRow> rows_;
  absl::flat_hash_map<std::pair<RetainerSetId, CellId>, std::size_t> row_of_;
  [[maybe_unused]] std::size_t row_ = 0;
};

}  // namespace

Leftovers::~Leftovers() {
  for (const auto& [dispose, word] : items_) dispose(word);
}

std::vector<format::RetainerRow> pass_over_heap(bool find_retainers, Leftovers& leftovers) {
  const SavedStack program;
  if constexpr (kProfiling) set_stack(profiler::builtin::gc);
  const Time start = now();
  if (hot.capability != nullptr) trace(profiler::trace::heap, Event::gc_start);

  HeapPass pass(leftovers);
  std::vector<format::RetainerRow> rows;
  if (!find_retainers) pass.free_unreachable();
#if DRAGNET_PROFILING
  if (find_retainers) rows = pass.free_unreachable_and_find_retainers();
#endif

  if (hot.capability != nullptr) trace(profiler::trace::heap, Event::gc_end);
  note_collection();
  PassStatistics& statistics = pass_statistics;
  ++statistics.passes;
  statistics.last = now() - start;
  statistics.total += statistics.last;
  statistics.longest = std::max(statistics.longest, statistics.last);
  statistics.last_heap_size = std::max<std::int64_t>(1, slabs().size());
  return rows;
}

void sweep_heap() {
  slabs().sweep();
  for (Capability& capability : world().capabilities)
    std::ranges::fill(capability.hot->free_lists, nullptr);
  note_sweep();
}

}  // namespace dragnet::runtime
