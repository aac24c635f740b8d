// A future is a thunk that is born a blackhole. Its promise is a foreign closure, so that dropping
// it can wake the waiters with an exception.
#include "dragnet/parallel.hpp"
#include "dragnet/snapshot.hpp"
#include "runtime/eval/thunks.hpp"
#include "runtime/profile/builtin_sites.hpp"
#include "runtime/profile/trace.hpp"

namespace dragnet::detail {

using namespace runtime;  // NOLINT

namespace {

void break_promise(Word future) {
  if (future == 0) return;
  attached([future] {
    const auto held = Raw::adopt<AnyClosure>(future);
    trace(profiler::trace::scheduler, Event::future_signal, word_of(closure_at(future)));
    update_with_exception(closure_at(future), std::make_exception_ptr(BlockedIndefinitely()));
  });
}

constexpr Where kPromiseWhere{{nullptr, 0, "promise"}, nullptr};
constexpr Info kPromise{&kPromiseWhere, nullptr, Kind::foreign,
                        sizeof(Word),   0,       code_of<&break_promise>};

}  // namespace

Word promise_for(Closure* blackhole) {
  // The value can lead back to its own future.
  allow_cycles();
  const std::int64_t bytes = entry_of(blackhole).counted;
  tally_blackholing(make_fresh(blackhole, bytes), bytes);
  ++blackhole->info;
  // Publishing the promise would not reach it.
  blackhole->count = kShared + 2;

  Closure* const holder = allocate<kPromise, 1>();
  *payload_of<Word>(holder) = word_of(blackhole) | kLazyTag;
  if (tracing(profiler::trace::scheduler)) {
    trace(profiler::trace::scheduler, Event::future_create, word_of(blackhole),
          logged_name(*entry_of(blackhole).site->info.where));
  }
  return word_of(holder);
}

void fulfil(Word promise, Word value) {
  auto owned = Raw::adopt<AnyClosure>(value);
  const Word future = promise == 0 ? 0
                                   : __atomic_exchange_n(payload_of<Word>(closure_at(promise)), 0,
                                                         __ATOMIC_ACQ_REL);
  if (future == 0) throw std::logic_error("this promise has no future left to fulfil");
  const auto held = Raw::adopt<AnyClosure>(future);
  trace(profiler::trace::scheduler, Event::future_signal, word_of(closure_at(future)));
  update(closure_at(future), Raw::surrender(owned));
}

}  // namespace dragnet::detail
