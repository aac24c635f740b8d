// Lazy lists. The spine is lazy; for lazy elements use List<Lazy<T>>. A function argument is a Fun
// or any callable that a closure can hold. Nothing here pushes a cost centre, so the caller's is
// charged.
#pragma once

#include <iterator>
#include <vector>

#include "dragnet/function.hpp"

namespace dragnet {

template <class T>
struct Cons {
  T head;
  Lazy<Cons> tail;
};
template <class T, class Tail>
Cons(T, Tail) -> Cons<T>;

template <class T>
using List = Lazy<Cons<T>>;
// A list that has been evaluated as far as its first cell.
template <class T>
using ListCell = Ref<Cons<T>>;

namespace list {

// A Ref or a Lazy of a Cons.
template <class L>
using Element = decltype(L::element_type::head);
template <class F, class... Arguments>
using ResultOf = std::decay_t<std::invoke_result_t<const F&, Arguments...>>;

// The next cell of a list that is not nil. Where the cell lives on it is forced through its
// field, which leaves no indirection behind.
template <class T>
ListCell<T> rest(ListCell<T> cell) {
  if (detail::peek(detail::closure_at(detail::Raw::word(cell))->count) == 1) {
    return cell.take().tail;
  }
  return cell->tail;
}

// For a range-based loop: `for (long x : each(std::move(xs)))`. It holds only the current cell.
template <class T>
class Cursor {
 public:
  explicit Cursor(ListCell<T> cell) : cell_(std::move(cell)) {}

  Cursor begin() { return std::move(*this); }
  std::default_sentinel_t end() const { return {}; }
  bool operator==(std::default_sentinel_t) const { return !cell_; }
  const T& operator*() const { return cell_->head; }
  Cursor& operator++() {
    cell_ = rest(std::move(cell_));
    return *this;
  }

 private:
  ListCell<T> cell_;
};

template <class L>
Cursor<Element<L>> each(L xs) {
  return Cursor<Element<L>>(std::move(xs));
}

// Each step is strict in the list that it looks at. The functions further down delay them.
namespace steps {

template <class T>
ListCell<T> range(T first, T last) {
  if (first > last) return nil;
  if (first == last) return DRAGNET_NEW(Cons<T>{first, nil});
  return DRAGNET_NEW(Cons<T>{first, DRAGNET_LAZY(steps::range<T>, first + 1, last)});
}

template <class F, class T>
ListCell<T> iterate(F step, T previous) {
  T next = step(std::move(previous));
  return DRAGNET_NEW(Cons<T>{next, DRAGNET_LAZY(steps::iterate, std::move(step), next)});
}

template <class T, class F>
ListCell<ResultOf<F, T>> map(F function, List<T> list) {
  ListCell<T> xs = std::move(list);
  if (!xs) return nil;
  auto [x, more] = xs.take();
  return DRAGNET_NEW(
      Cons{function(std::move(x)), DRAGNET_LAZY(steps::map, std::move(function), std::move(more))});
}

template <class T, class F>
ListCell<T> filter(F keep, List<T> list) {
  ListCell<T> xs = std::move(list);
  while (xs && !keep(xs->head)) xs = rest(std::move(xs));
  if (!xs) return nil;
  auto [x, more] = xs.take();
  return DRAGNET_NEW(
      Cons<T>{std::move(x), DRAGNET_LAZY(steps::filter, std::move(keep), std::move(more))});
}

template <class T>
ListCell<T> take(long count, List<T> list) {
  if (count <= 0) return nil;
  ListCell<T> xs = std::move(list);
  if (!xs) return nil;
  auto [x, more] = xs.take();
  return DRAGNET_NEW(Cons<T>{std::move(x), DRAGNET_LAZY(steps::take, count - 1, std::move(more))});
}

template <class T, class F>
ListCell<T> take_while(F keep, List<T> list) {
  ListCell<T> xs = std::move(list);
  if (!xs || !keep(xs->head)) return nil;
  auto [x, more] = xs.take();
  return DRAGNET_NEW(
      Cons<T>{std::move(x), DRAGNET_LAZY(steps::take_while, std::move(keep), std::move(more))});
}

template <class T>
ListCell<T> drop(long count, List<T> list) {
  ListCell<T> xs = std::move(list);
  for (; xs && count > 0; --count) xs = rest(std::move(xs));
  return xs;
}

template <class T>
ListCell<T> append(List<T> front, List<T> back) {
  ListCell<T> xs = std::move(front);
  if (!xs) return back;
  auto [x, more] = xs.take();
  return DRAGNET_NEW(
      Cons<T>{std::move(x), DRAGNET_LAZY(steps::append, std::move(more), std::move(back))});
}

template <class T, class F, class U = Element<ResultOf<F, T>>>
ListCell<U> concat_map(F function, List<T> list) {
  for (ListCell<T> xs = std::move(list); xs;) {
    auto [x, more] = xs.take();
    if (ListCell<U> ys = function(std::move(x))) {
      return steps::append<U>(
          std::move(ys), DRAGNET_LAZY(steps::concat_map, std::move(function), std::move(more)));
    }
    xs = std::move(more);
  }
  return nil;
}

template <class A, class B, class F>
ListCell<ResultOf<F, A, B>> zip_with(F function, List<A> left, List<B> right) {
  ListCell<A> as = std::move(left);
  if (!as) return nil;
  ListCell<B> bs = std::move(right);
  if (!bs) return nil;
  auto [a, more_a] = as.take();
  auto [b, more_b] = bs.take();
  return DRAGNET_NEW(Cons{
      function(std::move(a), std::move(b)),
      DRAGNET_LAZY(steps::zip_with, std::move(function), std::move(more_a), std::move(more_b))});
}

}  // namespace steps

// From `first` up to and including `last`.
template <class T>
List<T> range(T first, std::type_identity_t<T> last) {
  return DRAGNET_LAZY(steps::range<T>, first, last);
}

// x, step(x), step(step(x)), ...
template <class F, class T>
List<T> iterate(F step, T x) {
  return DRAGNET_NEW(Cons<T>{x, DRAGNET_LAZY(steps::iterate, std::move(step), x)});
}

template <class F, class L, class T = Element<L>>
List<ResultOf<F, T>> map(F function, L xs) {
  return DRAGNET_LAZY(steps::map, std::move(function), List<T>(std::move(xs)));
}

template <class F, class L, class T = Element<L>>
List<T> filter(F keep, L xs) {
  return DRAGNET_LAZY(steps::filter, std::move(keep), List<T>(std::move(xs)));
}

template <class L, class T = Element<L>>
List<T> take(long count, L xs) {
  return DRAGNET_LAZY(steps::take, count, List<T>(std::move(xs)));
}

template <class F, class L, class T = Element<L>>
List<T> take_while(F keep, L xs) {
  return DRAGNET_LAZY(steps::take_while, std::move(keep), List<T>(std::move(xs)));
}

template <class L, class T = Element<L>>
List<T> drop(long count, L xs) {
  return DRAGNET_LAZY(steps::drop, count, List<T>(std::move(xs)));
}

template <class L, class T = Element<L>>
List<T> append(L front, std::type_identity_t<List<T>> back) {
  return DRAGNET_LAZY(steps::append, List<T>(std::move(front)), std::move(back));
}

template <class F, class L, class T = Element<L>>
List<Element<ResultOf<F, T>>> concat_map(F function, L xs) {
  return DRAGNET_LAZY(steps::concat_map, std::move(function), List<T>(std::move(xs)));
}

template <class F, class LA, class LB, class A = Element<LA>, class B = Element<LB>>
List<ResultOf<F, A, B>> zip_with(F function, LA as, LB bs) {
  return DRAGNET_LAZY(steps::zip_with, std::move(function), List<A>(std::move(as)),
                      List<B>(std::move(bs)));
}

// The rest are strict.

template <class F, class Total, class L>
Total fold(F function, Total total, L xs) {
  for (const auto& x : each(std::move(xs))) total = function(std::move(total), x);
  return total;
}

template <class L>
long length(L xs) {
  return list::fold([](long count, const auto&) { return count + 1; }, 0L, std::move(xs));
}

template <class L, class T = Element<L>>
List<T> reverse(L xs) {
  const auto push = [](List<T> done, const T& x) {
    return DRAGNET_NEW(Cons<T>{x, std::move(done)});
  };
  return list::fold(push, List<T>(), std::move(xs));
}

template <class L>
std::vector<Element<L>> to_vector(L xs) {
  std::vector<Element<L>> elements;
  for (const auto& x : each(std::move(xs))) elements.push_back(x);
  return elements;
}

template <class T>
List<T> from_vector(const std::vector<T>& elements) {
  List<T> xs;
  for (auto x = elements.rbegin(); x != elements.rend(); ++x) {
    xs = DRAGNET_NEW(Cons<T>{*x, std::move(xs)});
  }
  return xs;
}

}  // namespace list
}  // namespace dragnet
