#include "runtime/eval/thunks.hpp"

#include "dragnet/function.hpp"
#include "dragnet/parallel.hpp"
#include "dragnet/snapshot.hpp"
#include "runtime/eval/backtrace.hpp"
#include "runtime/profile/builtin_sites.hpp"
#include "runtime/profile/cells.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/scheduler.hpp"

namespace dragnet::runtime {
namespace {

void dispose_of_exception(Word held) {
  std::destroy_at(reinterpret_cast<std::exception_ptr*>(&held));
}
static_assert(sizeof(std::exception_ptr) == sizeof(Word));

constexpr Where kExceptionWhere{{nullptr, 0, "exception"}, nullptr};
constexpr Info kException{&kExceptionWhere,
                          &typeid(std::exception*),
                          Kind::foreign,
                          sizeof(Word),
                          0,
                          code_of<&dispose_of_exception>};

// Runs and updates a thunk that this context has just claimed.
DRAGNET_INLINE Word run_claimed(Closure* blackhole, const InfoEntry& entry) {
  if (!is_fresh(blackhole)) make_fresh(blackhole, entry.counted);
  return entry.site->info.run(blackhole, nullptr);
}

// Blackholes the thunk whose info was `id`, unless another capability has just done so.
bool claim(Closure* thunk, InfoId id) {
  if (peek(thunk->count) > 0) {
    thunk->info = id + 1;
    return true;
  }
  return __atomic_compare_exchange_n(&thunk->info, &id, id + 1, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED);
}

bool is_evaluating(const Closure* blackhole) {
  for (const Frame* frame = hot.frame; frame != nullptr; frame = frame->previous) {
    if (updatee_of(frame) == blackhole) return true;
  }
  return false;
}

[[gnu::noinline]] void await(Closure* blackhole) {
  if (is_future(blackhole)) {
    trace(profiler::trace::scheduler, Event::future_wait_suspended, word_of(blackhole));
    if (!wait_for(blackhole, StopReason::on_future)) throw BlockedIndefinitely();
    return;
  }
  if (!is_evaluating(blackhole)) {
    // If it is not shared then the other context is on this capability, and must learn of us.
    publish(word_of(blackhole));
    if (wait_for(blackhole, StopReason::on_thunk)) return;
  }
  throw NonTermination(describe_frames(hot.frame));
}

// Gives the value that the closure is now an indirection to, evaluating or waiting as need be.
[[gnu::noinline]] Word settle(Closure* closure) {
  bool waited = false;
  for (;;) {
    const InfoId id = __atomic_load_n(&closure->info, __ATOMIC_ACQUIRE);
    const InfoEntry& entry = info_entries[id];
    if (entry.kind == Kind::indirection) {
      if (entry.site->info.thunk_kind == ThunkKind::future && !waited) {
        trace(profiler::trace::scheduler, Event::future_wait_no_suspend, word_of(closure));
      }
      touch(closure);
      const Word value = *payload_of<Word>(closure);
      if ((value & kLazyTag) == 0) return value;
      std::rethrow_exception(*payload_of<std::exception_ptr>(closure_at(value)));
    }
    if (entry.kind == Kind::blackhole) {
      await(closure);
      waited = true;
      continue;
    }
    if (claim(closure, id)) return run_claimed(closure, entry);
  }
}

// Another capability may be reading a field that holds a shared closure, so that one stays.
Word write_back(Word& field, Word value) {
  Closure* const indirection = closure_at(field);
  if (peek(indirection->count) > 0) {
    if (value != 0) retain(closure_at(value));
    field = value;
    release(indirection);
  }
  return value;
}

[[gnu::noinline]] Word force_field_slowly(Word& field) {
  return with_stack([&] {
    Closure* const closure = closure_at(field);
    return write_back(field, settle(closure));
  });
}

// Out of line, so that `force_field` makes only tail calls and needs no frame.
[[gnu::noinline]] Word force_old_field(Word& field) {
  Closure* const thunk = closure_at(field);
  make_fresh(thunk, entry_of(thunk).counted);
  return force_field(field);
}

}  // namespace

void speculate(Closure* thunk) {
  with_stack([&] {
    const InfoId id = __atomic_load_n(&thunk->info, __ATOMIC_ACQUIRE);
    const InfoEntry& entry = info_entries[id];
    if (entry.kind == Kind::thunk && claim(thunk, id)) run_claimed(thunk, entry);
  });
}

void update(Closure* blackhole, Word value) {
  const InfoId indirection = peek(blackhole->info) + 1;
#if DRAGNET_PROFILING
  const std::int64_t bytes = info_entries[indirection].counted;
  hot.tally.died(blackhole->cell, blackhole->era, bytes);
  blackhole->era = hot.tally.reborn(++blackhole->cell, bytes);
#endif
  *payload_of<Word>(blackhole) = value;
  if (peek(blackhole->count) > 0) {
    blackhole->info = indirection;
    return;
  }
  publish(value);
  __atomic_store_n(&blackhole->info, indirection, __ATOMIC_SEQ_CST);
  wake_waiters(blackhole);
}

void update_with_exception(Closure* blackhole, std::exception_ptr exception) {
  Closure* const holder = allocate<kException, 1>();
  new (payload_of<void>(holder)) std::exception_ptr(std::move(exception));
  update(blackhole, word_of(holder) | kLazyTag);
}

}  // namespace dragnet::runtime

namespace dragnet::detail {

using namespace runtime;  // NOLINT

Word force_field(Word& field) {
  Closure* const thunk = closure_at(field);
  const InfoEntry& entry = entry_of(thunk);
  if (peek(thunk->count) < 0 || entry.kind != Kind::thunk || stack_needs_attention()) {
    return force_field_slowly(field);
  }
  if (!is_fresh(thunk)) return force_old_field(field);
  ++thunk->info;
  return entry.site->info.run(thunk, &field);
}

Word update_and_write_back(Closure* blackhole, Word value, Word* field) {
  update(blackhole, value);
  return field != nullptr ? write_back(*field, value) : value;
}

void update_and_rethrow(Closure* blackhole) {
  update_with_exception(blackhole, std::current_exception());
  throw;
}

Word enter_old(Closure* thunk) {
  return enter(word_of(make_fresh(thunk, entry_of(thunk).counted)) | kLazyTag);
}

Word enter_slowly(Closure* thunk) {
  auto owner = Raw::adopt<AnyClosure>(word_of(thunk) | kLazyTag);
  return with_stack([&]() -> Word {
    if (entry_of(thunk).kind == Kind::thunk) {
      // Its last owner can have it back: see Note [Counts].
      if (__atomic_load_n(&thunk->count, __ATOMIC_ACQUIRE) == kShared + 1) thunk->count = 1;
      if (peek(thunk->count) == 1 && peek_once(hot.stack_limit) != UINTPTR_MAX) {
        return enter(Raw::surrender(owner));
      }
    }
    return Raw::surrender(Raw::copy<AnyClosure>(settle(thunk)));
  });
}

void make_caf(Site& site, CellCache& cache, Word& caf, std::atomic<bool>& made) {
  const SavedStack caller;
  if constexpr (kProfiling) set_stack(caf_stack(*site.info.where));
  // Static closures are in no census, so it counts for nothing.
  Closure* const thunk = allocate_closure(site, cache, 1, 0);
  thunk->count |= kShared;

  // Threads can race to here. A lock around the allocation would hold up a rendezvous.
  static constinit std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (made) return release(thunk);
  caf = word_of(thunk) | kLazyTag;
  made = true;
}

}  // namespace dragnet::detail
