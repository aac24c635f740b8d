#include "runtime/threads/sparks.hpp"

#include "dragnet/parallel.hpp"
#include "dragnet/snapshot.hpp"
#include "runtime/eval/thunks.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

using profiler::trace::each_spark;
using profiler::trace::scheduler;

// As in GHC. Only hints are turned away.
constexpr std::size_t kMostHints = 4096;

bool is_unevaluated(Word lazy) {
  return (lazy & kLazyTag) != 0 && entry_of(closure_at(lazy)).kind == Kind::thunk;
}

// Counts the fate of a spark that is not worth running.
bool is_spent(const Spark& spark, Capability& capability) {
  if (!is_unevaluated(spark.lazy)) {
    ++capability.spark_counters.fizzled;
    trace_on(capability, each_spark, Event::spark_fizzle);
    return true;
  }
  if (!spark.must_run && (peek(closure_at(spark.lazy)->count) & ~kShared) == 1) {
    ++capability.spark_counters.dropped;
    trace_on(capability, each_spark, Event::spark_gc);
    return true;
  }
  return false;
}

void offer(const Spark& spark) {
  Capability& capability = this_capability();
  if (flags().capabilities > 1) publish(spark.lazy);
  retain(closure_at(spark.lazy));
  ++capability.spark_counters.created;
  capability.sparks.push(spark);
  wake_idle_capability();
}

void count_conversion(const Spark& spark, const Capability& from) {
  Capability& capability = this_capability();
  ++capability.spark_counters.converted;
  if (&from == &capability) {
    spark.conjunction != 0 ? trace(scheduler, Event::conj_spark_run, spark.id)
                           : trace(each_spark, Event::spark_run);
  } else {
    spark.conjunction != 0 ? trace(scheduler, Event::conj_spark_steal, from.number, spark.id)
                           : trace(each_spark, Event::spark_steal, from.number);
  }
}

std::optional<Spark> take_from(Capability& victim) {
  while (const std::optional<Spark> spark = victim.sparks.take_oldest()) {
    if (!is_spent(*spark, this_capability())) {
      count_conversion(*spark, victim);
      return spark;
    }
    release(closure_at(spark->lazy));
  }
  return std::nullopt;
}

// A guest takes on no work that could keep it from returning.
Capability* richest_victim() {
  if (flags().capabilities == 1 || this_capability().role == Role::guest) return nullptr;
  Capability* richest = nullptr;
  std::size_t most = 0;
  for (Capability& other : world().capabilities) {
    if (const std::size_t size = other.sparks.size(); size > most) {
      richest = &other;
      most = size;
    }
  }
  return richest;
}

// The end is logged from inside the thunk, so that it comes before the joiner can go on.
Ref<AnyValue> conjunct(AnyClosure work, std::uint64_t conjunction) {
  struct Ending {
    std::uint64_t conjunction;
    ~Ending() { trace(scheduler, Event::end_par_conjunct, conjunction); }
  } const ending{conjunction};
  return work;
}

class Conjunction {
 public:
  Conjunction(const Where& where, std::span<Word> conjuncts) : conjuncts_(conjuncts) {
    if (tracing(scheduler)) trace(scheduler, Event::start_par_conj, id(), logged_name(where));
  }

  // After an exception: drops the conjuncts that have not started, and the values so far.
  ~Conjunction() {
    if (!joined_) {
      while (const std::optional<Spark> spark = this_capability().sparks.take_back(id())) {
        ++this_capability().spark_counters.dropped;
        release(closure_at(spark->lazy));
      }
      for (const Word word : conjuncts_) Raw::adopt<AnyClosure>(word);
    }
    trace(scheduler, Event::end_par_conj, id());
  }

  void run() {
    Capability& capability = this_capability();
    // From the right, so that the next one to run here is the newest.
    for (std::size_t i = conjuncts_.size(); i-- > 1;) {
      conjuncts_[i] = Raw::surrender(DRAGNET_LAZY(conjunct, take(i), id()));
      // Mercury's spark id: the capability above a 24-bit counter.
      const std::uint32_t name = capability.number << 24 | (++capability.sparks_named & 0xFFFFFF);
      trace(scheduler, Event::conj_spark_create, id(), name);
      offer({conjuncts_[i], true, id(), name});
    }
    conjuncts_[0] = Raw::surrender(conjunct(take(0), id()));
    for (std::size_t i = 1; i < conjuncts_.size(); ++i) {
      // Thieves take the rightmost first, so if one of ours is left then it is this one.
      if (const std::optional<Spark> spark = capability.sparks.take_back(id())) {
        count_conversion(*spark, capability);
        release(closure_at(spark->lazy));
      }
      conjuncts_[i] = Raw::surrender(force(take(i)));
    }
    joined_ = true;
  }

 private:
  [[nodiscard]] std::uint64_t id() const { return reinterpret_cast<std::uint64_t>(this); }
  AnyClosure take(std::size_t index) {
    return Raw::adopt<AnyClosure>(std::exchange(conjuncts_[index], 0));
  }

  std::span<Word> conjuncts_;
  bool joined_ = false;
};

}  // namespace

std::optional<Spark> find_spark() {
  if (std::optional<Spark> own = take_from(this_capability())) return own;
  std::unique_lock lock(world().mutex);
  Capability* const victim = richest_victim();
  lock.unlock();
  return victim != nullptr ? take_from(*victim) : std::nullopt;
}

bool sparks_in_reach() {
  return this_capability().sparks.size() != 0 || richest_victim() != nullptr;
}

void run_spark(const Spark& spark) noexcept {
  const auto held = Raw::adopt<AnyClosure>(spark.lazy);
  try {
    speculate(closure_at(spark.lazy));
  } catch (...) {
  }
}

std::vector<Closure*> prune_sparks(Capability& capability) {
  std::vector<Closure*> spent;
  capability.sparks.remove_if([&](const Spark& spark) {
    if (spark.conjunction != 0 || !is_spent(spark, capability)) return false;
    spent.push_back(closure_at(spark.lazy));
    return true;
  });
  return spent;
}

}  // namespace dragnet::runtime

namespace dragnet::detail {

using namespace runtime;  // NOLINT

void add_spark(Word lazy, bool must_run) {
  Capability& capability = this_capability();
  SparkCounters& counters = capability.spark_counters;
  if (!is_unevaluated(lazy)) {
    ++counters.dud;
    return trace(each_spark, Event::spark_dud);
  }
  // Pruning a full pool at every hint would be quadratic.
  const bool prunes = capability.sparks.size() >= kMostHints && counters.overflowed % 256 == 0;
  if (!must_run && prunes) {
    for (Closure* spent : prune_sparks(capability)) release(spent);
  }
  // With one capability a hint could only keep its thunk alive for longer.
  if (!must_run && (flags().capabilities == 1 || capability.sparks.size() >= kMostHints)) {
    ++counters.overflowed;
    return trace(each_spark, Event::spark_overflow);
  }
  trace(each_spark, Event::spark_create);
  offer({lazy, must_run});
}

void run_conjunction(const Where& where, std::span<Word> conjuncts) {
  with_stack([&] { Conjunction(where, conjuncts).run(); });
}

}  // namespace dragnet::detail
