// Sites behind containers, inlining, lambdas, wrappers and many small functions.
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "dragnet/markers.h"

namespace {

void* volatile sink;
constexpr std::size_t kBytes = 20'000'000;

struct Local {
  char bytes[1000];
};

[[gnu::always_inline]] inline void inlined_maker() {
  sink = std::malloc(kBytes);  // line of inlined_maker
}

}  // namespace

namespace shop {

template <class Key>
struct Index {
  std::map<Key, std::string> entries;

  [[gnu::noinline]] void add(Key key) {
    entries[key].assign(kBytes / 1000, 'x');  // line of shop::Index::add
  }
};

}  // namespace shop

[[gnu::noinline]] void fill_vector() {
  static std::vector<Local> items;
  items.resize(kBytes / sizeof(Local));  // line of fill_vector
  sink = items.data();
}

[[gnu::noinline]] void* grab(std::size_t size) { return std::malloc(size); }

[[gnu::noinline]] void wants_memory() {
  sink = grab(kBytes);  // line of wants_memory
}

[[gnu::noinline]] void copies_text() {
  static const std::string text(kBytes / 1000, 'x');
  for (int i = 0; i < 1000; ++i) sink = strdup(text.c_str());  // line of copies_text
}

#define SMALL(n) \
  [[gnu::noinline]] void small_##n() { sink = std::malloc(2'000'000 + (n)); }
#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X) \
  TEN(X, 1)        \
  TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8) TEN(X, 9) TEN(X, 10)
#define CALL(n) small_##n();
HUNDRED(SMALL)

[[gnu::noinline]] void load_settings() {
  HUNDRED(CALL)
  sink = nullptr;
}

int main() {
  dragnet_phase("start-up");
  load_settings();
  dragnet_marker("settings loaded");
  dragnet_phase("serving");
  static shop::Index<int> index;
  for (int key = 0; key < 1000; ++key) index.add(key);
  fill_vector();
  inlined_maker();
  [] {
    sink = std::malloc(kBytes);  // line of main::{lambda}::operator()
  }();
  wants_memory();
  copies_text();
  std::_Exit(0);
}
