// Handles to closures, and constructors.
//
//   struct Cell { long head; Lazy<Cell> tail; };
//   Ref<Cell> one = NEW(Cell{1, nil});
//
// A handle is an ordinary value that counts its own references. Converting a Lazy to a Ref forces
// it, so a Ref parameter is strict and a Lazy one is not.
#pragma once

#include <bit>
#include <cassert>
#include <concepts>
#include <new>
#include <utility>

#include "dragnet/detail/heap.hpp"
#include "dragnet/detail/layout.hpp"

// The value as a closure on the heap: a Ref<T> for a T.
#define DRAGNET_NEW(...) ::dragnet::detail::construct(DRAGNET_HERE, __VA_ARGS__)

// An out-of-line destructor, even on an exception's path, would keep every handle in memory.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DRAGNET_INLINE_MEMBERS(Class)                          \
  DRAGNET_INLINE Class(const Class&) = default;                \
  DRAGNET_INLINE Class(Class&&) noexcept = default;            \
  DRAGNET_INLINE Class& operator=(const Class&) = default;     \
  DRAGNET_INLINE Class& operator=(Class&&) noexcept = default; \
  DRAGNET_INLINE ~Class() = default
// NOLINTEND(bugprone-macro-parentheses)

namespace dragnet {

// The constructor without fields that every type has: the empty list, the leaf, Nothing.
inline constexpr struct Nil {
} nil;

// A type with several constructors: `struct Expr : OneOf<Number, Sum> {};`. See match.hpp.
template <class... Constructors>
struct OneOf {};

template <class T>
class Ref;
template <class T>
class Lazy;

namespace detail {

// Returns the value, which the field keeps alive.
Word force_field(Word& field);

// Consumes the word, which has kLazyTag, and returns the value.
DRAGNET_INLINE Word enter(Word lazy) {
  auto* const thunk = reinterpret_cast<Closure*>(lazy - kLazyTag);
  return reinterpret_cast<Word (*)(Closure*)>(info_entries[peek(thunk->info)].code)(thunk);
}

template <class Constructor, class... All>
requires(std::same_as<Constructor, All> || ...) void is_one_of(const OneOf<All...>*);

template <class Constructor, class Sum>
concept ConstructorOf = !std::same_as<Constructor, Sum> && requires(const Sum* sum) {
  is_one_of<Constructor>(sum);
};

// Hands words into and out of handles, for the runtime's own use.
struct Raw {
  template <class H>
  DRAGNET_INLINE static H adopt(Word word) {
    H handle;
    handle.word_ = word;
    return handle;
  }
  template <class H>
  DRAGNET_INLINE static H copy(Word word) {
    if (word != 0) retain(closure_at(word));
    return adopt<H>(word);
  }
  template <class H>
  DRAGNET_INLINE static Word surrender(H&& handle) {
    return std::exchange(handle.word_, 0);
  }
  template <class H>
  DRAGNET_INLINE static Word word(const H& handle) {
    return handle.word_;
  }
};

// What Ref and Lazy have in common: one owned word, and reading the value.
template <class T, bool MayBeLazy>
class BasicHandle {
 public:
  using is_dragnet_handle = void;
  using element_type = T;

  constexpr BasicHandle() = default;
  DRAGNET_INLINE BasicHandle(const BasicHandle& other) noexcept : word_(other.word_) {
    if (word_ != 0) retain(closure());
  }
  DRAGNET_INLINE BasicHandle(BasicHandle&& other) noexcept : word_(std::exchange(other.word_, 0)) {}
  DRAGNET_INLINE BasicHandle& operator=(const BasicHandle& other) noexcept {  // NOLINT: by a copy
    return *this = BasicHandle(other);
  }
  DRAGNET_INLINE BasicHandle& operator=(BasicHandle&& other) noexcept {
    BasicHandle old;
    old.word_ = std::exchange(word_, std::exchange(other.word_, 0));
    return *this;
  }
  DRAGNET_INLINE ~BasicHandle() {
    if (word_ != 0) release(closure());
  }

  // Whether it is other than nil. That forces it, but is no use of the value.
  DRAGNET_INLINE explicit operator bool() const { return value() != 0; }

  // The fields, or null for nil. Each of these is a use. The pointer lasts as long as the handle.
  DRAGNET_INLINE const T* get() const {
    const Word word = value();
    return word != 0 ? read(word) : nullptr;
  }
  DRAGNET_INLINE const T* operator->() const { return read(value()); }
  DRAGNET_INLINE const T& operator*() const { return *read(value()); }

  template <class... Arguments>
  DRAGNET_INLINE decltype(auto) operator()(Arguments&&... arguments) const {
    return (**this)(std::forward<Arguments>(arguments)...);
  }
  DRAGNET_INLINE decltype(auto) operator[](std::size_t index) const { return (**this)[index]; }

 protected:
  friend Raw;

  DRAGNET_INLINE Closure* closure() const {
    return MayBeLazy ? closure_at(word_) : reinterpret_cast<Closure*>(word_);
  }
  DRAGNET_INLINE Word value() const {
    if constexpr (MayBeLazy) {
      if ((word_ & kLazyTag) != 0) return force_field(word_);
    }
    return word_;
  }
  DRAGNET_INLINE static const T* read(Word value) {
    assert(value != 0 && "nil has no fields");
    auto* const closure = reinterpret_cast<Closure*>(value);
    touch(closure);
    return payload_of<T>(closure);
  }

  // Forcing a field writes the value back into it.
  mutable Word word_ = 0;
};

}  // namespace detail

// An evaluated value, or nil.
template <class T>
class Ref : public detail::BasicHandle<T, false> {
 public:
  constexpr Ref() = default;
  constexpr Ref(Nil) {}
  DRAGNET_INLINE_MEMBERS(Ref);
  template <detail::ConstructorOf<T> Constructor>
  DRAGNET_INLINE Ref(Ref<Constructor> value) {
    this->word_ = detail::Raw::surrender(value);
  }

  // These force. Giving the handle up is faster: a thunk that nothing else holds needs no update.
  DRAGNET_INLINE Ref(Lazy<T>&& lazy) {
    const detail::Word word = detail::Raw::surrender(lazy);
    this->word_ = (word & detail::kLazyTag) != 0 ? detail::enter(word) : word;
  }
  DRAGNET_INLINE Ref(const Lazy<T>& lazy) : Ref(detail::Raw::copy<Ref>(lazy.value())) {}

  // The fields, leaving this handle nil. If it was the only one, they move and no count changes.
  DRAGNET_INLINE T take() {
    assert(this->word_ != 0 && "nil has no fields");
    detail::Closure* const closure = this->closure();
    this->word_ = 0;
    if (DRAGNET_RARELY(detail::peek(closure->count) != 1)) {
      // By way of a copy, so that the usual path can keep the fields in registers.
      T copy = copy_out(closure);
      return T(std::move(copy));
    }
    return move_out(closure);
  }

 private:
  [[gnu::noinline]] static T copy_out(detail::Closure* closure) {
    const Ref last = detail::Raw::adopt<Ref>(detail::word_of(closure));
    return *last;
  }

  DRAGNET_INLINE static T move_out(detail::Closure* closure) {
    constexpr std::size_t words = detail::payload_words(sizeof(T));
    if (DRAGNET_RARELY(!detail::is_fresh(closure))) {
      closure = detail::rejuvenate(closure, detail::counted_bytes(words));
    }
    T& fields = *detail::payload_of<T>(closure);
    // The branch that picks a tree's child is hard to predict, so each is fetched meanwhile.
    if constexpr (constexpr auto handles = detail::pointer_bitmap<T>();
                  std::popcount(handles) == 2) {
      const auto* const children = detail::payload_of<detail::Word>(closure);
      __builtin_prefetch(reinterpret_cast<void*>(children[std::countr_zero(handles)]), 1);
      __builtin_prefetch(reinterpret_cast<void*>(children[std::bit_width(handles) - 1]), 1);
    }
    T taken = std::move(fields);
    fields.~T();  // NOLINT(bugprone-use-after-move)
    detail::consume<words>(closure);
    return taken;
  }
};

// A value that may not have been evaluated yet. Reading through it forces it, once.
template <class T>
class Lazy : public detail::BasicHandle<T, true> {
 public:
  constexpr Lazy() = default;
  constexpr Lazy(Nil) {}
  DRAGNET_INLINE_MEMBERS(Lazy);
  DRAGNET_INLINE Lazy(Ref<T> value) { this->word_ = detail::Raw::surrender(value); }
  template <detail::ConstructorOf<T> Constructor>
  DRAGNET_INLINE Lazy(Ref<Constructor> value) : Lazy(Ref<T>(std::move(value))) {}

  // Forces it, and gives the fields as Ref::take does.
  DRAGNET_INLINE T take() { return Ref<T>(std::move(*this)).take(); }

 private:
  friend Ref<T>;
};

template <class T>
DRAGNET_INLINE Ref<T> force(Lazy<T>&& lazy) {
  return std::move(lazy);
}
template <class T>
DRAGNET_INLINE Ref<T> force(const Lazy<T>& lazy) {
  return lazy;
}

namespace detail {

// Its address tells constructors apart. The body keeps the linker from folding them into one.
template <class T>
const std::type_info* constructor_identity() {
  return &typeid(T);
}

template <class Here, class T>
inline constexpr Info constructor_info{&where_is<Here>,     &typeid(T*),
                                       Kind::constructor,   sizeof(T),
                                       pointer_bitmap<T>(), code_of<&constructor_identity<T>>};

// A call returns its handle in memory, and a vector load that spans that fresh store would stall.
// Passing each handle through a register keeps the compiler from copying it with its neighbour.
template <std::uint64_t Handles, class Payload>
DRAGNET_INLINE void move_into(Closure* closure, Payload& payload) {
  if constexpr (Handles == 0) {
    new (payload_of<Payload>(closure)) Payload(std::move(payload));
  } else {
    constexpr int index = std::countr_zero(Handles);
    Word handle = std::exchange(reinterpret_cast<Word*>(&payload)[index], 0);
    asm("" : "+r"(handle));
    move_into<(Handles & (Handles - 1))>(closure, payload);
    payload_of<Word>(closure)[index] = handle;
  }
}

// The payload is made first: making it may force, and so poll.
template <const Info& Table, class Payload>
DRAGNET_INLINE Word place(Payload& payload) {
  Closure* const closure = allocate<Table, payload_words(sizeof(Payload))>();
  move_into<Table.pointers>(closure, payload);
  return word_of(closure);
}

template <class Here, class T>
DRAGNET_INLINE Ref<T> construct(Here, T value) {
  return Raw::adopt<Ref<T>>(place<constructor_info<Here, T>>(value));
}

}  // namespace detail
}  // namespace dragnet
