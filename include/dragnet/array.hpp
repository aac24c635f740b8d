// Arrays that do not change, and text. An element is anything that a closure can hold; an array
// without handles is a byte array.
//
//   Array<long> squares = ARRAY(10, [](std::size_t i) { return long(i * i); });
//   Text name = TEXT("index.html");
#pragma once

#include <span>
#include <stdexcept>
#include <string_view>

#include "dragnet/ref.hpp"

// The array of `element(0)` to `element(length - 1)`.
#define DRAGNET_ARRAY(...) ::dragnet::detail::tabulate(DRAGNET_HERE, __VA_ARGS__)
// A copy of the characters.
#define DRAGNET_TEXT(...) ::dragnet::detail::copy_text(DRAGNET_HERE, __VA_ARGS__)

namespace dragnet {
namespace detail {

// The payload of every array. The elements follow it.
template <class T>
class Elements {
 public:
  Elements() = delete;
  Elements(const Elements&) = delete;

  [[nodiscard]] std::size_t size() const { return length_; }

 protected:
  [[nodiscard]] T* first() const {
    return reinterpret_cast<T*>(const_cast<std::size_t*>(&length_) + 1);
  }
  [[nodiscard]] T& checked(std::size_t index) const {
    if (index >= length_) [[unlikely]] {
      throw std::out_of_range("array index out of range");
    }
    return first()[index];
  }

 private:
  std::size_t length_;
};

}  // namespace detail

template <class T>
class ArrayOf : public detail::Elements<T> {
 public:
  // Throws std::out_of_range.
  const T& operator[](std::size_t index) const { return this->checked(index); }
  [[nodiscard]] const T* begin() const { return this->first(); }
  [[nodiscard]] const T* end() const { return this->first() + this->size(); }

  [[nodiscard]] std::string_view view() const requires std::same_as<T, char> {
    return {begin(), this->size()};
  }
};

template <class T>
using Array = Ref<ArrayOf<T>>;
using Text = Array<char>;

namespace detail {

template <class Here, class Payload, class T, Kind Which>
inline constexpr Info array_info{&where_is<Here>, &typeid(Payload*), Which, sizeof(T),
                                 pointer_bitmap<T>()};

// Zeroed handles are nil, so the array is sound while `fill` allocates or throws.
template <class Here, class Payload, class T, Kind Which, class Fill>
Ref<Payload> make_array(std::size_t length, Fill fill) {
  using Table = SiteOf<array_info<Here, Payload, T, Which>>;
  Closure* const closure = allocate_array(Table::get(), Table::cache, length);
  auto array = Raw::adopt<Ref<Payload>>(word_of(closure));
  fill(reinterpret_cast<T*>(payload_of<std::size_t>(closure) + 1));
  return array;
}

template <class Here, class Element>
auto tabulate(Here, std::size_t length, Element element) {
  using T = std::decay_t<decltype(element(length))>;
  return make_array<Here, ArrayOf<T>, T, Kind::array>(length, [&](T* elements) {
    for (std::size_t i = 0; i < length; ++i) {
      T value = element(i);
      new (elements + i) T(std::move(value));
    }
  });
}

template <class Here>
Text copy_text(Here, std::string_view text) {
  return make_array<Here, ArrayOf<char>, char, Kind::array>(
      text.size(), [&](char* elements) { text.copy(elements, text.size()); });
}

}  // namespace detail
}  // namespace dragnet
