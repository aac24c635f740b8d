// Case analysis on a type with several constructors.
//
//   long eval(const Ref<Expr>& e) {
//     return match(e, [](const Number& n) { return n.value; },
//                     [](const Sum& s) { return eval(s.left) + eval(s.right); });
//   }
#pragma once

#include "dragnet/ref.hpp"

namespace dragnet {
namespace detail {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

DRAGNET_INLINE Code constructor_of(const void* fields) {
  return info_entries[closure_around(fields)->info].code;
}

template <class Cases, class First, class... Rest>
DRAGNET_INLINE auto dispatch(const OneOf<First, Rest...>*, const void* fields, Code constructor,
                             Cases& cases) {
  if constexpr (sizeof...(Rest) != 0) {
    if (constructor != code_of<&constructor_identity<First>>()) {
      return dispatch(static_cast<const OneOf<Rest...>*>(nullptr), fields, constructor, cases);
    }
  }
  return cases(*static_cast<const First*>(fields));
}

}  // namespace detail

// Forces the handle, which is not nil, and calls the case that takes its constructor.
template <detail::Handle H, class... Cases>
DRAGNET_INLINE auto match(const H& handle, Cases... cases) {
  const auto* const fields = handle.operator->();
  detail::Overloaded<Cases...> all{std::move(cases)...};
  return detail::dispatch(fields, fields, detail::constructor_of(fields), all);
}

// The fields if the handle is of this constructor, or else null.
template <class Constructor, detail::Handle H>
requires detail::ConstructorOf<Constructor, typename H::element_type>
    DRAGNET_INLINE const Constructor* as(const H& handle) {
  const void* const fields = handle.get();
  const bool is_it =
      fields != nullptr && detail::constructor_of(fields) ==
                               detail::code_of<&detail::constructor_identity<Constructor>>();
  return is_it ? static_cast<const Constructor*>(fields) : nullptr;
}

// The same value as a handle to its constructor, or nil if it is of another. This is how to `take`
// a sum apart: `narrow<Number>(std::move(e)).take()`.
template <class Constructor, detail::Handle H>
requires detail::ConstructorOf<Constructor, typename H::element_type>
    DRAGNET_INLINE Ref<Constructor> narrow(H handle) {
  Ref<typename H::element_type> sum = std::move(handle);
  if (!sum || detail::info_entries[detail::closure_at(detail::Raw::word(sum))->info].code !=
                  detail::code_of<&detail::constructor_identity<Constructor>>()) {
    return nil;
  }
  return detail::Raw::adopt<Ref<Constructor>>(detail::Raw::surrender(sum));
}

}  // namespace dragnet
