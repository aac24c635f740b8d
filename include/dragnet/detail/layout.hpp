// Works out at compile time which words of a type are handles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "dragnet/detail/closure.hpp"

namespace dragnet::detail {

// A handle is one Word, and says so with this member.
template <class T>
concept Handle = requires {
  typename T::is_dragnet_handle;
};

template <class... Ts>
struct Types {};

struct AnyField {
  template <class T>
  operator T() const;
};

template <class T, class... Fields>
constexpr std::size_t count_fields() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
    return count_fields<T, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

template <class... Ts>
Types<Ts...> types_of(const Ts&...) {
  return {};
}

template <class T>
auto field_types(const T& value) {
  constexpr std::size_t count = count_fields<T>();
  static_assert(count <= 12, "Group the fields of a struct with more than 12 into nested structs.");
#define DRAGNET_FIELDS(n, ...)         \
  if constexpr (count == (n)) {        \
    const auto& [__VA_ARGS__] = value; \
    return types_of(__VA_ARGS__);      \
  }
  DRAGNET_FIELDS(1, a)
  DRAGNET_FIELDS(2, a, b)
  DRAGNET_FIELDS(3, a, b, c)
  DRAGNET_FIELDS(4, a, b, c, d)
  DRAGNET_FIELDS(5, a, b, c, d, e)
  DRAGNET_FIELDS(6, a, b, c, d, e, f)
  DRAGNET_FIELDS(7, a, b, c, d, e, f, g)
  DRAGNET_FIELDS(8, a, b, c, d, e, f, g, h)
  DRAGNET_FIELDS(9, a, b, c, d, e, f, g, h, i)
  DRAGNET_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  DRAGNET_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  DRAGNET_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef DRAGNET_FIELDS
}

// The captures of a thunk or function. Unlike std::tuple's, its layout is that of a struct.
template <std::size_t Index, class T>
struct Capture {
  T value;
};
template <class Indices, class... Ts>
struct CapturesAt;
template <std::size_t... Indices, class... Ts>
struct CapturesAt<std::index_sequence<Indices...>, Ts...> : Capture<Indices, Ts>... {
  template <class F, class... More>
  DRAGNET_INLINE decltype(auto) lend_to(F function, More&&... more) const {
    return function(static_cast<const Capture<Indices, Ts>&>(*this).value...,
                    std::forward<More>(more)...);
  }
  template <class F>
  DRAGNET_INLINE auto give_to(F function) {
    return function(std::move(static_cast<Capture<Indices, Ts>&>(*this).value)...);
  }
};
template <class... Ts>
using Captures = CapturesAt<std::index_sequence_for<Ts...>, Ts...>;

// The members of the types that are not taken apart as plain structs.
template <class Indices, class... Ts>
Types<Ts...> members_of(const CapturesAt<Indices, Ts...>*);
template <class A, class B>
Types<A, B> members_of(const std::pair<A, B>*);

template <class T>
inline constexpr bool kIsStdArray = false;
template <class T, std::size_t N>
inline constexpr bool kIsStdArray<std::array<T, N>> = true;

constexpr std::size_t align_up(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// Calls `mark(word)` for each handle in a T that starts `offset` bytes in.
template <class T, class Mark>
constexpr void mark_handles(std::size_t offset, Mark mark);

// NOLINTBEGIN(bugprone-sizeof-expression): a field can be a pointer
template <class T, class Mark, class... Fields>
constexpr void mark_fields(std::size_t offset, Mark mark, Types<Fields...>) {
  constexpr std::size_t size = [] {
    std::size_t end = 0;
    ((end = align_up(end, alignof(Fields)) + sizeof(Fields)), ...);
    return align_up(end, alignof(T));
  }();
  static_assert(size == sizeof(T), "A struct that holds handles must have the natural layout.");
  ((offset = align_up(offset, alignof(Fields)), mark_handles<Fields>(offset, mark),
    offset += sizeof(Fields)),
   ...);
}
// NOLINTEND(bugprone-sizeof-expression)

template <class T, class Mark>
constexpr void mark_handles(std::size_t offset, Mark mark) {
  if constexpr (Handle<T>) {
    mark(offset / sizeof(Word));
  } else if constexpr (std::is_trivially_copy_constructible_v<T> &&
                       std::is_trivially_destructible_v<T>) {
    // Plain data.
  } else if constexpr (kIsStdArray<T>) {
    using Element = typename T::value_type;
    for (std::size_t i = 0; i < std::tuple_size_v<T>; ++i) {
      mark_handles<Element>(offset + i * sizeof(Element), mark);
    }
  } else if constexpr (requires(const T* value) { members_of(value); }) {
    mark_fields<T>(offset, mark, decltype(members_of(static_cast<const T*>(nullptr))){});
  } else {
    static_assert(std::is_aggregate_v<T>,
                  "A closure holds handles, plain data, and structs, pairs and std::arrays of "
                  "those. Use Text for a string and Array for a vector. A lambda that captures a "
                  "handle hides it: pass the handle to LAZY or FUN as an argument.");
    if constexpr (std::is_aggregate_v<T>) {
      mark_fields<T>(offset, mark, decltype(field_types(std::declval<T>())){});
    }
  }
}

// A bit for each word of T that is a handle.
template <class T>
constexpr std::uint64_t pointer_bitmap() {
  static_assert(sizeof(T) <= 8 * kMaxPayloadWords, "A closure holds 512 bytes. Use an Array.");
  static_assert(alignof(T) <= 8, "A closure's fields are aligned to 8 bytes at most.");
  std::uint64_t bitmap = 0;
  mark_handles<T>(0, [&](std::size_t word) { bitmap |= std::uint64_t{1} << word; });
  return bitmap;
}

}  // namespace dragnet::detail
