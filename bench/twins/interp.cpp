// The twin of haskell/interp.hs: a call-by-need interpreter with environments.
#include "twin.hpp"

using namespace dragnet;

namespace {

enum class Op { plus, minus, less };

struct Expr;
using Term = Ref<Expr>;
// clang-format off
struct Lit { long n; };
struct Var { long index; };
struct Lam { Term body; };
struct App { Term function, argument; };
struct Rec { Term bound, body; };
struct Prim { Op op; Term left, right; };
struct If { Term test, yes, no; };
struct Expr : OneOf<Lit, Var, Lam, App, Rec, Prim, If> {};

struct Binding;
using Env = Ref<Binding>;
struct Number { long n; };
struct Procedure { Env env; Term body; };
struct Value : OneOf<Number, Procedure> {};
struct Binding { Lazy<Value> value; Env outer; };
// clang-format on

Ref<Value> eval(const Env& env, const Term& expr);

Ref<Value> fetch(long index, const Env& env) {
  SCC();
  for (const Binding* at = env.get(); at != nullptr; at = at->outer.get(), --index, SCC_AGAIN()) {
    if (index == 0) return at->value;
  }
  throw std::runtime_error("unbound variable");
}

long number(Ref<Value> value) {
  SCC();
  if (Ref<Number> found = narrow<Number>(std::move(value))) return found.take().n;
  throw std::runtime_error("not a number");
}

long arithmetic(Op op, long a, long b) {
  SCC();
  return op == Op::plus ? a + b : op == Op::minus ? a - b : static_cast<long>(a < b);
}

Ref<Value> invoke(const Ref<Value>& function, Lazy<Value> argument) {
  SCC("apply");
  const auto* procedure = as<Procedure>(function);
  if (procedure == nullptr) throw std::runtime_error("not a procedure");
  return eval(NEW(Binding{std::move(argument), procedure->env}), procedure->body);
}

Env bind_recursively(Lazy<Binding> inner, Term bound, Env outer) {
  return NEW(Binding{LAZY(eval, std::move(inner), std::move(bound)), std::move(outer)});
}

Ref<Value> eval(const Env& env, const Term& expr) {
  SCC();
  using Result = Ref<Value>;
  return match(
      expr, [](const Lit& e) -> Result { return NEW(Number{e.n}); },
      [&](const Var& e) { return fetch(e.index, env); },
      [&](const Lam& e) -> Result {
        return NEW(Procedure{env, e.body});
      },
      [&](const App& e) { return invoke(eval(env, e.function), LAZY(eval, env, e.argument)); },
      [&](const Rec& e) { return eval(FIX(bind_recursively, e.bound, env), e.body); },
      [&](const Prim& e) -> Result {
        const long left = number(eval(env, e.left));
        return NEW(Number{arithmetic(e.op, left, number(eval(env, e.right)))});
      },
      [&](const If& e) { return eval(env, number(eval(env, e.test)) != 0 ? e.yes : e.no); });
}

Term program() {
  SCC();
  const auto lit = [](long n) -> Term { return NEW(Lit{n}); };
  const auto var = [](long index) -> Term { return NEW(Var{index}); };
  const auto app = [](Term f, Term a) -> Term { return NEW(App{std::move(f), std::move(a)}); };
  const auto prim = [](Op op, Term a, Term b) -> Term {
    return NEW(Prim{op, std::move(a), std::move(b)});
  };
  const auto below = [&](long n) { return prim(Op::less, var(0), lit(n)); };
  const auto again = [&](long n) { return app(var(1), prim(Op::minus, var(0), lit(n))); };
  const Term fib = NEW(Lam{NEW(If{below(2), var(0), prim(Op::plus, again(1), again(2))})});
  const Term count =
      NEW(Lam{NEW(If{below(1), app(var(2), var(3)), prim(Op::plus, lit(1), again(1))})});
  return NEW(Lam{NEW(Rec{fib, NEW(Rec{count, app(var(0), lit(20))})})});
}

long calls(const Ref<Value>& function, long n, long total) {
  SCC();
  for (; n != 0; --n, SCC_AGAIN()) total += number(invoke(function, NEW(Number{n % 16})));
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(calls(eval(nil, program()), n, 0));
  });
}
