// Parallelism under +RTS -N. The unit of work is a thunk, so what it captures is known, and is
// published to the other capabilities for you.
//
//   auto [a, b] = PAR_CONJ(LAZY(fib, n - 1), LAZY(fib, n - 2));
#pragma once

#include <span>
#include <stdexcept>
#include <tuple>

#include "dragnet/lazy.hpp"

// Evaluates the thunks in parallel, and gives a tuple of their values. The exception of the first
// that fails, from the left, is thrown here.
#define DRAGNET_PAR_CONJ(...) ::dragnet::detail::conjoin(DRAGNET_HERE, __VA_ARGS__)

// A Promise<T> and the Lazy<T> that it will give a value. Forcing that waits for the value.
#define DRAGNET_FUTURE(...) ::dragnet::detail::make_future<__VA_ARGS__>(DRAGNET_HERE)

namespace dragnet {

// Thrown by a future whose promise was dropped, or that no thread is left to fulfil.
struct BlockedIndefinitely : std::runtime_error {
  BlockedIndefinitely() : std::runtime_error("thread blocked indefinitely on a future") {}
};

namespace detail {

// Those that do not say otherwise borrow their words.
void add_spark(Word lazy, bool must_run);
// Replaces each owned word by its value.
void run_conjunction(const Where& where, std::span<Word> conjuncts);
// Turns a new thunk into a future.
Word promise_for(Closure* blackhole);
// Consumes the value.
void fulfil(Word promise, Word value);
void run_attached(Callback body);

}  // namespace detail

// A hint that an idle capability may evaluate this now. GHC's `par`.
template <class T>
void par(const Lazy<T>& value) {
  detail::add_spark(detail::Raw::word(value), false);
}

// Has the thunk evaluated in a context of its own, unless it is forced first. Forcing it joins.
template <class T>
Lazy<T> spawn(Lazy<T> value) {
  detail::add_spark(detail::Raw::word(value), true);
  return value;
}

// Lets this capability's other contexts run. A context is never interrupted otherwise.
void yield();

// The number that -N gave.
unsigned capabilities();

template <class T>
class Promise : detail::BasicHandle<Promise<T>, false> {
 public:
  using is_dragnet_handle = void;

  // Wakes whatever waits for the future. A second value is a std::logic_error.
  void fulfil(Ref<T> value) const { detail::fulfil(this->word_, detail::Raw::surrender(value)); }

 private:
  friend detail::Raw;
};

// Makes a handle safe to give to another thread of the host program.
template <detail::Handle H>
H share(H handle) {
  detail::publish(detail::Raw::word(handle));
  return handle;
}

// Lets an ordinary thread use the runtime for the length of the call, on a capability of its own.
// It returns when the body, and any work that it spawned, has finished.
template <class F>
void attached(F body) {
  detail::run_attached(detail::Callback(body));
}

// Put one around a call that may block, so that censuses and other threads go on meanwhile. No
// handle may be read, copied or dropped inside it.
class Blocking {
 public:
  Blocking();
  ~Blocking();
  Blocking(const Blocking&) = delete;
  Blocking& operator=(const Blocking&) = delete;

 private:
  bool outermost_;
};

namespace detail {

template <class Here, class... Ts>
std::tuple<Ref<Ts>...> conjoin(Here, Lazy<Ts>... conjuncts) {
  Word words[] = {Raw::surrender(conjuncts)...};
  run_conjunction(where_is<Here>, words);
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::tuple<Ref<Ts>...>(Raw::adopt<Ref<Ts>>(words[Index])...);
  }
  (std::index_sequence_for<Ts...>());
}

template <class Here, class T>
inline constexpr Info future_info{.where = &where_is<Here>,
                                  .type = &typeid(T*),
                                  .kind = Kind::thunk,
                                  .thunk_kind = ThunkKind::future};

template <class T, class Here>
std::pair<Promise<T>, Lazy<T>> make_future(Here) {
  Closure* const future = allocate<future_info<Here, T>, 1>();
  return {Raw::adopt<Promise<T>>(promise_for(future)),
          Raw::adopt<Lazy<T>>(word_of(future) | kLazyTag)};
}

}  // namespace detail
}  // namespace dragnet
