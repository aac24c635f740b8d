// The twin of haskell/parser.hs: backtracking parser combinators over lazily made text.
#include "twin.hpp"

using namespace dragnet;

namespace {

using Input = List<char>;
struct Success {
  long value;
  Input rest;
};
using Result = Ref<Success>;
using Parser = Fun<Result(Input)>;
using LazyParser = Lazy<Function<Result(Input)>>;

long shuffle(long seed) {
  SCC();
  return seed * 48271 % 2147483647;
}

ListCell<char> next(long c, Input rest) {
  return NEW(Cons<char>{static_cast<char>(c), std::move(rest)});
}

ListCell<char> render(long seed, long depth, Input rest) {
  SCC();
  if (depth == 0) return next('1' + seed % 9, next('0' + seed % 10, std::move(rest)));
  const long left = shuffle(seed);
  if (seed % 3 == 0) return next('(', LAZY(render, left, depth - 1, next(')', std::move(rest))));
  Input right = LAZY(render, shuffle(left), depth - 1, std::move(rest));
  return render(left, depth - 1, next(seed % 3 == 1 ? '+' : '*', std::move(right)));
}

ListCell<char> source(long n) {
  SCC();
  if (n == 0) return nil;
  return render(shuffle(n), 7, next(';', LAZY(source, n - 1)));
}

Result succeed(long value, Input input) {
  SCC("yield");
  return NEW(Success{value, std::move(input)});
}

Result within(char low, char high, Input input) {
  SCC();
  if (!input) return nil;
  auto [c, rest] = input.take();
  if (c < low || c > high) return nil;
  return NEW(Success{c - low, std::move(rest)});
}

Result andThen(const Parser& p, const Fun<Parser(long)>& proceed, Input input) {
  SCC();
  Result first = p(std::move(input));
  if (!first) return nil;
  auto [value, rest] = first.take();
  return proceed(value)(std::move(rest));
}

Result orElse(const Parser& p, const Parser& q, Input input) {
  SCC();
  if (Result first = p(input)) return first;
  return q(std::move(input));
}

Result after(char c, const LazyParser& p, Input input) {
  SCC();
  Result first = within(c, c, std::move(input));
  if (!first) return nil;
  return p(first.take().rest);
}

Parser closedBy(char c, long value) {
  SCC();
  return FUN(after, c, LazyParser(FUN(succeed, value)));
}

Parser combine(const Parser& item, char op, long total, long x);

Parser more(const Parser& item, char op, long total) {
  SCC();
  return FUN(orElse, FUN(andThen, item, FUN(combine, item, op, total)), FUN(succeed, total));
}

Parser combine(const Parser& item, char op, long total, long x) {
  SCC();
  return more(item, op, (op == '+' ? total + x : op == '*' ? total * x : total * 10 + x) % 1000003);
}

Parser chain(char op, const Parser& item) {
  SCC();
  return FUN(andThen, item, FUN(more, FUN(after, op, LazyParser(item)), op));
}

LazyParser expression();

Parser bracketed() { return FUN(andThen, force(expression()), FUN(closedBy, ')')); }

Parser grammar() {
  SCC("expression");
  const Parser digit = FUN(within, '0', '9');
  const Parser literal = FUN(andThen, digit, FUN(more, digit, 'd'));
  return chain('+', chain('*', FUN(orElse, literal, FUN(after, '(', LAZY(bracketed)))));
}

LazyParser expression() { return CAF(grammar()); }

long statements(const Parser& statement, long total, Input input) {
  SCC();
  for (; Result parsed = statement(std::move(input)); SCC_AGAIN()) {
    auto [value, rest] = parsed.take();
    total += value;
    input = std::move(rest);
  }
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(statements(FUN(andThen, force(expression()), FUN(closedBy, ';')), 0, source(n)));
  });
}
