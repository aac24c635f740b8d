// Mutable references and arrays. Each read or write is atomic, and is a use.
//
//   MutVar<long> total = MUT_VAR(0L);
//   total->set(total->get() + 1);
#pragma once

#include "dragnet/array.hpp"

#define DRAGNET_MUT_VAR(...) ::dragnet::detail::make_variable(DRAGNET_HERE, __VA_ARGS__)
// `length` copies of a value.
#define DRAGNET_MUT_ARRAY(...) ::dragnet::detail::replicate(DRAGNET_HERE, __VA_ARGS__)

namespace dragnet {
namespace detail {

// Keeps a reader from counting a reference that a writer on another capability has just dropped.
class WriteLock {
 public:
  explicit WriteLock(const Closure* shared) noexcept;
  ~WriteLock();
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;

 private:
  std::size_t stripe_;
};

template <class T>
void publish_handles_in(const T& value) {
  mark_handles<T>(0,
                  [&](std::size_t word) { publish(reinterpret_cast<const Word*>(&value)[word]); });
}

template <class T>
DRAGNET_INLINE T read_place(const Closure* holder, const T& place) {
  if (peek(holder->count) > 0) [[likely]] {
    return place;
  }
  const WriteLock lock(holder);
  return place;
}

template <class T>
DRAGNET_INLINE T swap_place(const Closure* holder, T& place, T value) {
  if (peek(holder->count) > 0) [[likely]] {
    return std::exchange(place, std::move(value));
  }
  publish_handles_in(value);
  const WriteLock lock(holder);
  return std::exchange(place, std::move(value));
}

}  // namespace detail

template <class T>
class Variable {
 public:
  explicit Variable(T value) : value_(std::move(value)) {}

  [[nodiscard]] T get() const { return detail::read_place(detail::closure_around(this), value_); }
  void set(T value) const { exchange(std::move(value)); }
  T exchange(T value) const {
    return detail::swap_place(detail::closure_around(this), value_, std::move(value));
  }

 private:
  mutable T value_;
};

// Each throws std::out_of_range.
template <class T>
class MutArrayOf : public detail::Elements<T> {
 public:
  [[nodiscard]] T get(std::size_t index) const {
    return detail::read_place(detail::closure_around(this), this->checked(index));
  }
  void set(std::size_t index, T value) const { exchange(index, std::move(value)); }
  T exchange(std::size_t index, T value) const {
    return detail::swap_place(detail::closure_around(this), this->checked(index), std::move(value));
  }
};

template <class T>
using MutVar = Ref<Variable<T>>;
template <class T>
using MutArray = Ref<MutArrayOf<T>>;

namespace detail {

template <class Here, class T>
inline constexpr Info variable_info{&where_is<Here>, &typeid(Variable<T>*), Kind::mutable_variable,
                                    sizeof(T), pointer_bitmap<T>()};

// Making a place for handles stands for writing one, which keeps the test out of every write.
template <class Here, class T>
MutVar<T> make_variable(Here, T value) {
  if constexpr (pointer_bitmap<T>() != 0) allow_cycles();
  Variable<T> variable(std::move(value));
  return Raw::adopt<MutVar<T>>(place<variable_info<Here, T>>(variable));
}

template <class Here, class T>
MutArray<T> replicate(Here, std::size_t length, const T& value) {
  if constexpr (pointer_bitmap<T>() != 0) allow_cycles();
  return make_array<Here, MutArrayOf<T>, T, Kind::mutable_array>(length, [&](T* elements) {
    for (std::size_t i = 0; i < length; ++i) new (elements + i) T(value);
  });
}

}  // namespace detail
}  // namespace dragnet
