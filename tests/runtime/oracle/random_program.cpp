// Builds, shares, forces, mutates and drops closures at random, and tells the oracle what it did.
//
//   random-program SEED ROUNDS [stress] +RTS ...
//
// It prints the oracle's account of each requested census. With several capabilities each round is
// parallel. Under `stress` the censuses come in mid-round, where the oracle cannot follow, and it
// checks only that nothing is left at the end.
#include <algorithm>
#include <iostream>
#include <random>
#include <thread>

#include "history.hpp"
#include "runtime/threads/world.hpp"

using namespace dragnet;
using detail::Raw;
using oracle::Object;
using oracle::Shape;
using oracle::Stack;
using oracle::Word;

namespace {

struct Pair;
struct Wide;
struct Bundle;
struct Value : OneOf<Pair, Wide, Bundle> {};
using Any = Lazy<Value>;

struct Pair {
  Any left;
  Any right;
};
struct Wide {
  int small;
  std::array<long, 5> padding;
  Any only;
};
struct Bundle {
  MutVar<Any> variable;
  MutArray<Any> slots;
  Array<Any> frozen;
  Text text;
  Fun<Any(const Stack*)> function;
};

struct Failure {};

oracle::History history;
bool stress = false;
// What C++ frames hold, in a sequential run.
std::vector<const Any*> held;
std::vector<Word> being_consumed;

Stack pushed(Stack stack, const std::string& centre) {
  stack.erase(std::ranges::find(stack, centre), stack.end());
  stack.push_back(centre);
  return stack;
}

void take_both_censuses() {
  std::vector<Word> roots = being_consumed;
  for (const Any* handle : held) roots.push_back(Raw::word(*handle));
  history.census(roots);
  take_census();
}

template <class Body>
void under_centre(unsigned which, Body body);

Any run_thunk(Object* thunk, unsigned seed, int depth, Any first, Any second);
Any run_knot(Any self, Any other, Object* thunk, unsigned seed, int depth) {
  return run_thunk(thunk, seed, depth, std::move(self), std::move(other));
}
Any run_function(Object* function, const Any& captured, const Stack* caller);

class Machine {
 public:
  Machine(unsigned seed, int depth, Stack stack)
      : random_(seed), depth_(depth), stack_(std::move(stack)) {
    if (capabilities() == 1 || depth == kTop) {
      for (const Any& handle : registers) held.push_back(&handle);
    }
  }
  ~Machine() {
    if (capabilities() == 1 || depth_ == kTop) held.resize(held.size() - registers.size());
  }

  void steps(unsigned count) {
    for (; count != 0; --count) step();
  }

  unsigned below(unsigned limit) { return random_() % limit; }
  Any& any() { return registers[below(registers.size())]; }

  template <class H>
  H noted(H handle, Shape shape) {
    history.place(Raw::word(handle), history.add(std::move(shape), stack_, user_era()));
    return handle;
  }
  Any pair_of(const Any& left, const Any& right) {
    return noted(NEW(Pair{left, right}), {"Pair", "Pair", "Pair", 2, 0, 2});
  }

  // Following an indirection is its use. Running the thunk instead is not.
  template <class Force>
  static void forcing(Word word, Force force) {
    if ((word & detail::kLazyTag) == 0) return force();
    Object* const thunk = history.at(word);
    const auto evaluator = [&] {
      const std::lock_guard lock(history.mutex);
      return std::pair(thunk->evaluator, thunk->evaluated);
    };
    const bool had_started = evaluator().first != 0;
    const auto note = [&] {
      const auto [context, evaluated] = evaluator();
      if (evaluated && (had_started || context != current_context())) {
        history.use(thunk->next_state->next_state);
      }
    };
    try {
      force();
    } catch (...) {
      note();
      throw;
    }
    note();
  }

  static Ref<Value> consume(Any handle) {
    const Word word = Raw::word(handle);
    const bool survives = capabilities() == 1 && word != 0 && detail::closure_at(word)->count != 1;
    if (survives) being_consumed.push_back(word);
    const std::shared_ptr<void> done(nullptr, [&](void*) {
      if (survives) being_consumed.pop_back();
    });
    Ref<Value> value;
    forcing(word, [&] { value = std::move(handle); });
    return value;
  }

  static constexpr int kTop = 4;
  std::array<Any, 6> registers;

 private:
  void step() {
    const unsigned choice = below(100);
    try {
      if (choice < 14) return static_cast<void>(any() = pair_of(any(), any()));
      if (choice < 18)
        return static_cast<void>(
            any() = noted(NEW(Wide{1, {}, any()}), {"Wide", "Wide", "Wide", 7, 6, 1}));
      if (choice < 26) return make_bundle();
      if (choice < 44) return make_thunk(choice < 29);
      if (choice < 47) return static_cast<void>(any() = nil);
      if (choice < 50) return static_cast<void>(any() = any());
      if (choice < 52) return par(any());
      if (choice < 58) return consume_register();
      if (choice < 90) return read(any());
      if (choice < 98) return under(below(4));
      if (stress || (capabilities() == 1 && below(3) == 0)) {
        stress ? static_cast<void>(take_census()) : take_both_censuses();
      }
    } catch (const Failure&) {
      if (depth_ < kTop - 1 && below(2) == 0) throw;
    } catch (const NonTermination&) {
      if (depth_ < kTop - 1 && below(2) == 0) throw;
    }
  }

  void under(unsigned which) {
    const Stack outer =
        std::exchange(stack_, pushed(stack_, std::string(1, static_cast<char>('a' + which))));
    const std::shared_ptr<void> restore(nullptr, [&](void*) { stack_ = outer; });
    under_centre(which, [&] { steps(3); });
  }

  void consume_register() {
    Any& handle = any();
    handle = consume(std::move(handle));
  }

  void make_thunk(bool knot) {
    if (depth_ == 0) return;
    const std::size_t words = 4;
    Object* const thunk = history.add(
        {"<random_program.make_thunk>", "Value", "THUNK", words, 2, 2, true}, stack_, user_era());
    thunk->next_state = history.add({"BLACKHOLE", "Value", "BLACKHOLE", words, 0, 0, false, true},
                                    stack_, user_era());
    thunk->next_state->next_state =
        history.add({"IND", "Value", "IND", words, 0, 1}, stack_, user_era());
    Any made;
    if (knot) {
      // The knot itself is the first capture.
      thunk->shape.first_pointer = 0;
      made = FIX(run_knot, any(), thunk, below(1 << 30), depth_ - 1);
    } else {
      made = LAZY(run_thunk, thunk, below(1 << 30), depth_ - 1, any(), any());
    }
    history.place(Raw::word(made), thunk);
    any() = std::move(made);
  }

  void make_bundle() {
    const std::size_t length = below(8) == 0 ? 60 + below(10) : 1 + below(4);
    Bundle bundle;
    bundle.variable = noted(
        MUT_VAR(any()), {"MUT_VAR_CLEAN", "Variable<Lazy<Value>>", "MUT_VAR_CLEAN", 1, 0, 1, true});
    bundle.slots =
        noted(MUT_ARRAY(length, any()), {"MUT_ARR_PTRS_CLEAN", "MutArrayOf<Lazy<Value>>",
                                         "MUT_ARR_PTRS_CLEAN", 1 + length, 1, length, true});
    bundle.frozen = noted(ARRAY(2, [&](std::size_t) { return any(); }),
                          {"MUT_ARR_PTRS_FROZEN_CLEAN", "ArrayOf<Lazy<Value>>",
                           "MUT_ARR_PTRS_FROZEN_CLEAN", 3, 1, 2});
    bundle.text = noted(TEXT(std::string(length * 9, 'x')),
                        {"ARR_WORDS", "ArrayOf<char>", "ARR_WORDS", 1 + (length * 9 + 7) / 8});
    Object* const function = history.add(
        {"<random_program.make_bundle>", "->Lazy<Value>", "FUN_1_1", 2, 1, 1}, stack_, user_era());
    bundle.function = FUN(run_function, function, any());
    history.place(Raw::word(bundle.function), function);
    any() = noted(NEW(std::move(bundle)), {"Bundle", "Bundle", "Bundle", 5, 0, 5});
  }

  template <class H>
  static const H& used(const H& handle) {
    history.use(history.at(Raw::word(handle)));
    return handle;
  }

  // Forces through the field, then goes on into the value.
  void read(const Any& field) {
    Ref<Value> value;
    forcing(Raw::word(field), [&] { value = field; });
    if (!value) return;
    const Any pinned = std::move(value);
    if (capabilities() == 1) held.push_back(&pinned);
    const std::shared_ptr<void> unpin(nullptr, [&](void*) {
      if (capabilities() == 1) held.pop_back();
    });
    match(
        used(pinned), [&](const Pair& pair) { descend(below(2) == 0 ? pair.left : pair.right); },
        [&](const Wide& wide) { descend(wide.only); }, [&](const Bundle& bundle) { open(bundle); });
  }

  void descend(const Any& field) { below(4) == 0 ? static_cast<void>(any() = field) : read(field); }

  void open(const Bundle& bundle) {
    const unsigned choice = below(7);
    if (choice == 0) any() = used(bundle.variable)->get();
    if (choice == 1) used(bundle.variable)->set(any());
    if (choice == 2) any() = used(bundle.slots)->get(0);
    if (choice == 3) used(bundle.slots)->set(0, any());
    if (choice == 4) descend(used(bundle.frozen)[below(2)]);
    if (choice == 5 && used(bundle.text)[0] != 'x') std::abort();
    if (choice == 6) any() = used(bundle.function)(&stack_);
  }

  std::minstd_rand random_;
  int depth_;
  Stack stack_;
};

Any run_thunk(Object* thunk, unsigned seed, int depth, Any first, Any second) {
  history.use(thunk);
  {
    const std::lock_guard lock(history.mutex);
    if (std::exchange(thunk->evaluator, current_context()) != 0) std::abort();  // it ran twice
  }
  const auto finish = [&](Object* exception) {
    const std::lock_guard lock(history.mutex);
    thunk->next_state->next_state->exception = exception;
    thunk->evaluated = true;
  };
  try {
    Machine machine(seed, depth, thunk->stack);
    machine.registers[0] = std::move(first);
    machine.registers[1] = std::move(second);
    machine.steps(machine.below(8));
    if (machine.below(10) == 0) throw Failure();
    Any result = Machine::consume(std::move(machine.any()));
    finish(nullptr);
    return result;
  } catch (...) {
    finish(history.add({"PRIM", "std::exception", "PRIM", 1, 0, 0, false, true}, thunk->stack,
                       user_era()));
    throw;
  }
}

// It runs under the caller's stack, and what its own has after their common beginning.
Any run_function(Object* function, const Any& captured, const Stack* caller) {
  Stack merged = *caller;
  for (auto own = std::ranges::mismatch(function->stack, *caller).in1; own != function->stack.end();
       ++own) {
    merged = pushed(merged, *own);
  }
  return Machine(1, 0, merged).pair_of(captured, nil);
}

Ref<Value> work(unsigned seed, const MutArray<Any>& board) {
  Machine machine(seed, Machine::kTop - 1, {});
  for (int turn = 0; turn < 4; ++turn) {
    history.use(history.at(Raw::word(board)));
    machine.any() = board->get(machine.below(board->size()));
    machine.steps(12);
    board->set(machine.below(board->size()), machine.any());
    if (machine.below(4) == 0) yield();
  }
  return nil;
}

// So that no capability still holds a spark or is in the middle of one.
void wait_for_others_to_sleep() {
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(100))) {
    yield();
    const Blocking blocking;
    const std::lock_guard lock(runtime::world().mutex);
    const auto is_quiet = [](const runtime::Capability& other) {
      return other.role == runtime::Role::main ? other.contexts == 1 && other.sparks.size() == 0
                                               : other.asleep && other.contexts == 0;
    };
    if (std::ranges::all_of(runtime::world().capabilities, is_quiet)) return;
  }
}

void run_rounds(unsigned seed, unsigned rounds) {
  Machine top(seed, Machine::kTop, {});
  const MutArray<Any> board = top.noted(
      MUT_ARRAY(8, Any()),
      {"MUT_ARR_PTRS_CLEAN", "MutArrayOf<Lazy<Value>>", "MUT_ARR_PTRS_CLEAN", 9, 1, 8, true});
  being_consumed.push_back(Raw::word(board));
  for (unsigned round = 0; round < rounds; ++round) {
    if (capabilities() == 1) {
      top.steps(40);
    } else {
      const auto job = [&] { return LAZY(work, top.below(1 << 30), board); };
      PAR_CONJ(job(), job(), job(), job(), job(), job());
      wait_for_others_to_sleep();
    }
    if (!stress) take_both_censuses();
    if (top.below(4) == 0) set_user_era(top.below(4));
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [](const Arguments& arguments) {
    stress = arguments.size() > 2;
    run_rounds(std::stoul(arguments.at(0)), std::stoul(arguments.at(1)));
    history.write(std::cout);
    return take_census().live == 0 ? 0 : 3;
  });
}

// These stand in modules of their own.
namespace {
template <class Body>
void under_centre(unsigned which, Body body) {
  // clang-format off
#line 1 "Front.hs"
  if (which == 0) { SCC("a"); return body(); }
  if (which == 1) { SCC("b"); return body(); }
#line 1 "Back.hs"
  if (which == 2) { SCC("c"); return body(); }
  if (which == 3) { SCC("d"); return body(); }
  // clang-format on
}
}  // namespace
