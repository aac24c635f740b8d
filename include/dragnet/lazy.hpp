// Thunks, knots and CAFs.
//
//   Ref<Cell> from(long n) { return NEW(Cell{n, LAZY(from, n + 1)}); }
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "dragnet/ref.hpp"

// A function's name, or a lambda without captures, as a type.
#define DRAGNET_CALLER(function)                                                     \
  [](auto&&... dragnet_arguments) __attribute__((always_inline)) {                   \
    return function(static_cast<decltype(dragnet_arguments)>(dragnet_arguments)...); \
  }

// The call `function(arguments...)`, to be made when its value is first needed. It is a Lazy<T> if
// the function returns a Ref<T>, a Lazy<T> or a plain T.
#define DRAGNET_LAZY(function, ...) \
  ::dragnet::detail::delay(DRAGNET_HERE, DRAGNET_CALLER(function) __VA_OPT__(, ) __VA_ARGS__)

// Ties a knot: the thunk `function(self, arguments...)`, where `self` is that thunk.
#define DRAGNET_FIX(function, ...) \
  ::dragnet::detail::fix(DRAGNET_HERE, [] { return +(function); } __VA_OPT__(, ) __VA_ARGS__)

// The expression as a thunk that the whole program shares, and keeps for good.
#define DRAGNET_CAF(...) ::dragnet::detail::caf(DRAGNET_HERE, [] { return __VA_ARGS__; })

namespace dragnet {

// Thrown by a thunk that needs its own value.
class NonTermination : public std::runtime_error {
 public:
  explicit NonTermination(std::string backtrace)
      : std::runtime_error("<<loop>>"),
        backtrace_(std::make_shared<std::string>(std::move(backtrace))) {}

  [[nodiscard]] const std::string& backtrace() const { return *backtrace_; }

 private:
  std::shared_ptr<const std::string> backtrace_;
};

namespace detail {

template <class F>
[[gnu::noinline, gnu::cold]] auto with_stack_slowly(F& function) -> decltype(function()) {
  if constexpr (std::is_void_v<decltype(function())>) {
    call_with_stack(Callback(function));
  } else {
    std::optional<decltype(function())> result;
    const auto keep = [&] { result.emplace(function()); };
    call_with_stack(Callback(keep));
    return *std::move(result);
  }
}

}  // namespace detail

// Calls the function with stack to spare, as forcing a thunk does. For strict recursion that can
// go deeper than an ordinary C++ stack.
template <class F>
DRAGNET_INLINE auto with_stack(F function) -> decltype(function()) {
  if (detail::stack_needs_attention()) [[unlikely]] {
    F copy = std::move(function);  // so that the fast path keeps its captures in registers
    return detail::with_stack_slowly(copy);
  }
  return function();
}

namespace detail {

// The entry of every thunk that needs an update, a wait or more stack. Consumes it.
Word enter_slowly(Closure* thunk);
// The entry of an unshared thunk from an earlier era. Both are tail calls, which keeps frames
// small.
Word enter_old(Closure* thunk);
// These end a blackhole's evaluation. The field, if there is one, is given the value too.
Word update_and_write_back(Closure* blackhole, Word value, Word* field);
[[noreturn]] void update_and_rethrow(Closure* blackhole);

// The ledger's side of blackholing a fresh thunk, which is its use.
DRAGNET_INLINE void tally_blackholing([[maybe_unused]] Closure* thunk,
                                      [[maybe_unused]] std::int64_t bytes) {
#if DRAGNET_PROFILING
  CellCounters* const counters = &hot.tally.cells[thunk->cell++];
  counters[0].held[CellCounters::kUnused] -= bytes;
  counters[1].held[CellCounters::kUnused] += bytes;
#endif
}

// Makes the CAF's thunk, once.
void make_caf(Site& site, CellCache& cache, Word& caf, std::atomic<bool>& made);

template <class Result>
struct ValueOf {
  using type = Result;
};
template <Handle Result>
struct ValueOf<Result> {
  using type = typename Result::element_type;
};

template <class Here, class Body, class... Ts>
struct Thunk {
  using Payload = Captures<Ts...>;
  using Result = decltype(std::declval<Payload&>().give_to(Body{}));
  using Value = typename ValueOf<Result>::type;
  static_assert(!std::is_void_v<Result>, "A thunk's function must return a value.");

  // Moving the captures out first means that the thunk keeps nothing alive while it runs.
  DRAGNET_INLINE static Payload take_captures(Closure* thunk) {
    Payload& stored = *payload_of<Payload>(thunk);
    Payload captures = std::move(stored);
    stored.~Payload();  // NOLINT(bugprone-use-after-move)
    return captures;
  }

  DRAGNET_INLINE static Word evaluate(Payload& captures) {
    if constexpr (Handle<Result>) {
      return Raw::surrender(Ref<Value>(captures.give_to(Body{})));
    } else {
      return Raw::surrender(construct(Here{}, captures.give_to(Body{})));
    }
  }

  // Nothing else can see this thunk, so it dies here and there is nothing to update.
  static Word enter(Closure* thunk) {
    if (DRAGNET_RARELY(peek(thunk->count) != 1) || DRAGNET_RARELY(stack_needs_attention())) {
      return enter_slowly(thunk);
    }
    if (DRAGNET_RARELY(!is_fresh(thunk))) return enter_old(thunk);
    const LinkedFrame frame(thunk->info);
    Payload captures = take_captures(thunk);
#if DRAGNET_PROFILING
    hot.stack = cell_stacks[thunk->cell];
#endif
    consume<payload_words(sizeof(Payload))>(thunk);
    return evaluate(captures);
  }

  // Is given a fresh thunk that this context has just claimed.
  template <ThunkKind Which>
  static Word run(Closure* blackhole, Word* field) {
    constexpr std::size_t words = payload_words(sizeof(Payload));
    Word value;
    {
      const UpdateFrame frame(blackhole);
#if DRAGNET_PROFILING
      hot.stack = cell_stacks[blackhole->cell];
#endif
      tally_blackholing(blackhole, Which == ThunkKind::caf ? 0 : counted_bytes(words));
      try {
        Payload captures = take_captures(blackhole);
        value = evaluate(captures);
      } catch (...) {
        update_and_rethrow(blackhole);
      }
    }
    if (field == nullptr || peek(blackhole->count) != 1) {
      return update_and_write_back(blackhole, value, field);
    }
    // Nothing else holds it, so it never has to be an indirection.
    consume<words>(blackhole);
    return *field = value;
  }

  template <ThunkKind Which>
  static constexpr Info info{&where_is<Here>,
                             &typeid(Value*),
                             Kind::thunk,
                             std::is_empty_v<Payload> ? 0 : sizeof(Payload),
                             pointer_bitmap<Payload>(),
                             code_of<&Thunk::enter>,
                             &Thunk::run<Which>,
                             Which};
};

template <class Here, class Body, class... Arguments>
DRAGNET_INLINE auto delay(Here, Body, Arguments&&... arguments) {
  using Shape = Thunk<Here, Body, std::decay_t<Arguments>...>;
  typename Shape::Payload captures{{std::forward<Arguments>(arguments)}...};
  return Raw::adopt<Lazy<typename Shape::Value>>(
      place<Shape::template info<ThunkKind::ordinary>>(captures) + kLazyTag);
}

// Calls the function whose address `Address{}()` is.
template <class Address>
struct CallAddress {
  template <class... Arguments>
  DRAGNET_INLINE auto operator()(Arguments&&... arguments) const {
    constexpr auto function = Address{}();
    return function(std::forward<Arguments>(arguments)...);
  }
};

template <class Result, class... Parameters>
Result result_of(Result (*)(Parameters...));

template <class Here, class Address, class... Arguments>
auto fix(Here here, Address, Arguments&&... arguments) {
  using Self = Lazy<typename ValueOf<decltype(result_of(Address{}()))>::type>;
  allow_cycles();
  Self knot = delay(here, CallAddress<Address>{}, Self{}, std::forward<Arguments>(arguments)...);
  *payload_of<Self>(closure_at(Raw::word(knot))) = knot;
  return knot;
}

template <class Here, class Body>
auto caf(Here, Body) {
  using Shape = Thunk<Here, Body>;
  static constinit Word thunk = 0;
  static constinit std::atomic<bool> made = false;
  if (!made.load(std::memory_order_acquire)) {
    using Table = SiteOf<Shape::template info<ThunkKind::caf>>;
    make_caf(Table::get(), Table::cache, thunk, made);
  }
  return Raw::copy<Lazy<typename Shape::Value>>(thunk);
}

}  // namespace detail
}  // namespace dragnet
