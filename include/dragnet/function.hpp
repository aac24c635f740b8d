// Function closures and partial application.
//
//   long add(long a, long b) { return a + b; }
//   Fun<long(long)> next = FUN(add, 1);
//   Fun<long()> three = PARTIAL(next, 2);
#pragma once

#include "dragnet/lazy.hpp"

// The function, or lambda without captures, with its first arguments given.
#define DRAGNET_FUN(function, ...) \
  ::dragnet::detail::close_over(DRAGNET_HERE, [] { return +(function); } __VA_OPT__(, ) __VA_ARGS__)

// A Fun with its first arguments given.
#define DRAGNET_PARTIAL(...) ::dragnet::detail::apply_partly(DRAGNET_HERE, __VA_ARGS__)

namespace dragnet {
namespace detail {

StackId merge_stacks(StackId function, StackId caller) noexcept;

// Puts the cost-centre stack back when it goes.
class SavedStack {
 public:
  DRAGNET_INLINE SavedStack() : saved_(kProfiling ? hot.stack : 0) {}
  DRAGNET_INLINE ~SavedStack() {
    if constexpr (kProfiling) hot.stack = saved_;
  }
  SavedStack(const SavedStack&) = delete;
  SavedStack& operator=(const SavedStack&) = delete;

 private:
  StackId saved_;
};

// How a parameter or result crosses an indirect call. C++ would pass a handle through memory, since
// it has a destructor; as a word it goes in a register.
template <class T>
using WireResult = std::conditional_t<Handle<T>, Word, T>;
template <class T>
using WireArgument = std::conditional_t<Handle<T> || std::is_scalar_v<T>, WireResult<T>, T&&>;

template <class T>
DRAGNET_INLINE WireArgument<T> send(std::remove_reference_t<T>& value) {
  if constexpr (Handle<T>) {
    return Raw::surrender(value);
  } else {
    return std::forward<T>(value);
  }
}

template <class T>
DRAGNET_INLINE decltype(auto) receive(std::remove_reference_t<WireArgument<T>>& value) {
  if constexpr (Handle<T>) {
    return Raw::adopt<T>(value);
  } else {
    return std::forward<T>(value);
  }
}

}  // namespace detail

template <class Signature>
class Function;

template <class Result, class... Parameters>
class Function<Result(Parameters...)> {
 public:
  Function() = delete;
  Function(const Function&) = delete;

  DRAGNET_INLINE Result operator()(Parameters... arguments) const {
    using Entry =
        detail::WireResult<Result> (*)(detail::Closure*, detail::WireArgument<Parameters>...);
    detail::Closure* const closure = detail::closure_around(this);
    const auto entry = reinterpret_cast<Entry>(detail::info_entries[closure->info].code);
    if constexpr (detail::Handle<Result>) {
      return detail::Raw::adopt<Result>(entry(closure, detail::send<Parameters>(arguments)...));
    } else {
      return entry(closure, detail::send<Parameters>(arguments)...);
    }
  }
};

template <class Signature>
using Fun = Ref<Function<Signature>>;

// For delaying the call of a Fun or any other callable value: `LAZY(call, f, x)`.
inline constexpr auto call = [](const auto& function, auto&&... arguments) {
  return function(std::forward<decltype(arguments)>(arguments)...);
};

namespace detail {

// The signature that is left when `Given` arguments have been.
template <std::size_t Given, class Signature>
struct Remaining {
  static_assert(Given == 0, "There are more arguments than parameters.");
  using type = Signature;
};
template <std::size_t Given, class Result, class First, class... Rest>
requires(Given != 0) struct Remaining<Given, Result(First, Rest...)>
    : Remaining<Given - 1, Result(Rest...)> {
};

template <class Here, Kind Which, class Body, class Payload, class Signature>
struct FunctionShape;

template <class Here, Kind Which, class Body, class Payload, class Result, class... Parameters>
struct FunctionShape<Here, Which, Body, Payload, Result(Parameters...)> {
  using Returned = WireResult<Result>;

  static Returned enter(Closure* function, WireArgument<Parameters>... arguments) {
    if (DRAGNET_RARELY(stack_needs_attention())) {
      return enter_slowly(function, static_cast<decltype(arguments)>(arguments)...);
    }
    return run(function, receive<Parameters>(arguments)...);
  }

  [[gnu::noinline, gnu::cold]] static Returned enter_slowly(Closure* function,
                                                            WireArgument<Parameters>... arguments) {
    auto retry = [&]() -> Returned { return run(function, receive<Parameters>(arguments)...); };
    return with_stack_slowly(retry);
  }

  DRAGNET_INLINE static Returned run(Closure* function, Parameters&&... arguments) {
    const SavedStack caller;
#if DRAGNET_PROFILING
    // Without captures it is a top-level function, and those leave the stack alone.
    if constexpr (!std::is_empty_v<Payload>) {
      const StackId own = cell_stacks[function->cell];
      if (own != hot.stack) set_stack(merge_stacks(own, hot.stack));
    }
#endif
    const Payload& captures = *payload_of<Payload>(function);
    if constexpr (Handle<Result>) {
      return Raw::surrender(
          Result(captures.lend_to(Body{}, std::forward<Parameters>(arguments)...)));
    } else {
      return captures.lend_to(Body{}, std::forward<Parameters>(arguments)...);
    }
  }

  static constexpr Info info{&where_is<Here>,
                             &typeid(Result (*)(Parameters...)),
                             Which,
                             std::is_empty_v<Payload> ? 0 : sizeof(Payload),
                             pointer_bitmap<Payload>(),
                             code_of<&FunctionShape::enter>};
};

template <class Here, Kind Which, class Body, class Signature, class... Arguments>
DRAGNET_INLINE Fun<Signature> make_function(Arguments&&... arguments) {
  using Payload = Captures<std::decay_t<Arguments>...>;
  Payload captures{{std::forward<Arguments>(arguments)}...};
  return Raw::adopt<Fun<Signature>>(
      place<FunctionShape<Here, Which, Body, Payload, Signature>::info>(captures));
}

template <class Result, class... Parameters>
std::type_identity<Result(Parameters...)> signature_of(Result (*)(Parameters...));
template <class Signature>
std::type_identity<Signature> signature_of(const Function<Signature>*);

template <std::size_t Given, class Pointer>
using SignatureAfter =
    typename Remaining<Given, typename decltype(signature_of(Pointer{}))::type>::type;

template <class Here, class Address, class... Arguments>
DRAGNET_INLINE auto close_over(Here, Address, Arguments&&... arguments) {
  using Signature = SignatureAfter<sizeof...(Arguments), decltype(Address{}())>;
  return make_function<Here, Kind::function, CallAddress<Address>, Signature>(
      std::forward<Arguments>(arguments)...);
}

template <class Here, Handle F, class... Arguments>
DRAGNET_INLINE auto apply_partly(Here, F function, Arguments&&... arguments) {
  using Signature = SignatureAfter<sizeof...(Arguments), typename F::element_type*>;
  return make_function<Here, Kind::partial, decltype(call), Signature>(
      std::move(function), std::forward<Arguments>(arguments)...);
}

}  // namespace detail
}  // namespace dragnet
