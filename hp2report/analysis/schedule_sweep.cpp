#include "hp2report/analysis/schedule_sweep.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace dragnet::report {
namespace {

// Each thread has a stack of the runs whose conjuncts it is in. Time on a capability goes to the
// top one, and a run that ends hands its work to the run in which it was started.
class ScheduleSweep {
 public:
  ScheduleSweep(const Profile& profile, const std::function<void(const ActivitySpan&)>& on_span,
                const std::function<void(const ConjunctionRun&)>& on_run)
      : profile_(profile), on_span_(on_span), on_run_(on_run) {
    if (!profile.schedule.capabilities.empty())
      engines_.resize(profile.schedule.capabilities.rbegin()->first + 1);
  }

  void run() {
    ScheduleSpool::Cursor(profile_.schedule.events)
        .advance_to(~std::uint64_t{0}, [this](const ScheduleEvent& event) {
          now_ = static_cast<double>(event.nanoseconds) / 1e9;
          take(event, engines_[event.capability]);
        });
    now_ = std::max(now_, profile_.end_time);
    for (std::size_t number = 0; number < engines_.size(); ++number) {
      charge(engines_[number]);
      end_span(static_cast<std::uint16_t>(number));
    }
    while (!runs_.empty()) end_run(runs_.rbegin()->first);
  }

 private:
  using Serial = std::uint64_t;  // 0 is no run

  struct Engine {
    bool running = false;
    bool collecting = false;
    std::uint32_t thread = 0;  // the last one to run
    double span_start = 0;
    double charged_until = 0;
    Serial sparked = 0;  // taken before there was a thread to run it
  };

  struct Thread {
    std::vector<Serial> conjuncts;
    std::optional<double> waiting_since;
  };

  struct Run {
    ConjunctionRun figures;
    std::uint64_t address = 0;
    Serial parent = 0;
    Serial enclosing = 0;  // the nearest run around it that is outermost
    std::uint32_t starter = 0;
    std::optional<double> starter_idle_since{};
    std::vector<std::uint32_t> sparks{};
  };

  void take(const ScheduleEvent& event, Engine& engine) {
    charge(engine);
    switch (event.step) {
      case Step::run_thread:
        end_span(event.capability);
        return run_thread(engine, static_cast<std::uint32_t>(event.subject));
      case Step::stop_thread:
        end_span(event.capability);
        engine.running = false;
        return;
      case Step::gc_start:
      case Step::gc_end:
        end_span(event.capability);
        engine.collecting = event.step == Step::gc_start;
        return;
      case Step::conjunction_start:
        return start_run(engine, event.subject, event.detail);
      case Step::conjunct_end:
        return leave_conjunct(engine, serial_at(event.subject));
      case Step::conjunction_end:
        return end_conjunction(engine, serial_at(event.subject));
      case Step::spark_create:
        return create_spark(serial_at(event.subject), event.detail);
      case Step::spark_run:
      case Step::spark_steal:
        return run_spark(engine, event.detail, event.step == Step::spark_steal);
      case Step::future_wait:
        if (current_run(engine.thread) != nullptr) threads_[engine.thread].waiting_since = now_;
        return;
      case Step::future_create:
      case Step::future_signal:
        return;
    }
  }

  void end_span(std::uint16_t capability) {
    Engine& engine = engines_[capability];
    if ((engine.running || engine.collecting) && now_ > engine.span_start) {
      on_span_({capability, engine.collecting, engine.thread, engine.span_start, now_});
    }
    engine.span_start = now_;
  }

  Run* find_run(Serial serial) {
    const auto found = runs_.find(serial);
    return found == runs_.end() ? nullptr : &found->second;
  }

  Serial serial_at(std::uint64_t address) const {
    const auto found = serials_.find(address);
    return found == serials_.end() ? 0 : found->second;
  }

  Run* current_run(std::uint32_t thread) {
    const auto found = threads_.find(thread);
    if (found == threads_.end()) return nullptr;
    for (std::vector<Serial>& conjuncts = found->second.conjuncts; !conjuncts.empty();
         conjuncts.pop_back()) {
      if (Run* run = find_run(conjuncts.back())) return run;
    }
    threads_.erase(found);
    return nullptr;
  }

  void charge(Engine& engine) {
    const double seconds = now_ - std::exchange(engine.charged_until, now_);
    if (runs_.empty() || !engine.running || engine.collecting) return;
    if (Run* run = current_run(engine.thread)) run->figures.work += seconds;
  }

  void run_thread(Engine& engine, std::uint32_t thread) {
    engine.running = true;
    engine.thread = thread;
    if (Run* run = current_run(thread)) {
      run->figures.future_wait +=
          now_ - std::exchange(threads_[thread].waiting_since, {}).value_or(now_);
    }
    if (engine.sparked != 0) threads_[thread].conjuncts.push_back(std::exchange(engine.sparked, 0));
  }

  void start_run(const Engine& engine, std::uint64_t address, std::uint32_t name) {
    constexpr int kLongestSearch = 64;  // different conjunctions, one inside another
    Run run{.figures = {.serial = ++last_serial_, .name = name, .start = now_},
            .address = address,
            .starter = engine.thread};
    if (const Run* parent = current_run(engine.thread)) {
      run.parent = parent->figures.serial;
      run.enclosing = parent->figures.outermost ? run.parent : parent->enclosing;
    }
    const Run* outer = find_run(run.enclosing);
    for (int depth = 0; outer != nullptr && depth < kLongestSearch;
         ++depth, outer = find_run(outer->enclosing)) {
      if (outer->figures.name == name) run.figures.outermost = false;
    }
    serials_[address] = last_serial_;
    threads_[engine.thread].conjuncts.push_back(last_serial_);
    runs_.emplace_hint(runs_.end(), last_serial_, std::move(run));
  }

  void leave_conjunct(const Engine& engine, Serial serial) {
    Run* run = current_run(engine.thread);
    if (run == nullptr || run->figures.serial != serial) return;
    threads_[engine.thread].conjuncts.pop_back();
    if (run->starter == engine.thread) run->starter_idle_since = now_;
  }

  void create_spark(Serial serial, std::uint32_t spark) {
    Run* run = find_run(serial);
    if (run == nullptr) return;
    ++run->figures.sparks;
    run->sparks.push_back(spark);
    sparks_[spark] = serial;
  }

  void run_spark(Engine& engine, std::uint32_t spark, bool stolen) {
    const auto found = sparks_.find(spark);
    Run* run = found == sparks_.end() ? nullptr : find_run(found->second);
    if (run == nullptr) return;
    run->figures.stolen += stolen ? 1 : 0;
    if (!engine.running) {
      engine.sparked = found->second;
      return;
    }
    threads_[engine.thread].conjuncts.push_back(found->second);
    if (run->starter == engine.thread) run->starter_idle_since.reset();
  }

  void end_conjunction(const Engine& engine, Serial serial) {
    if (find_run(serial) == nullptr) return;
    end_run(serial);
    current_run(engine.thread);  // forgets the thread if that was its last
  }

  void end_run(Serial serial) {
    Run run = std::move(runs_.extract(serial).mapped());
    run.figures.end = now_;
    run.figures.barrier_wait = now_ - run.starter_idle_since.value_or(now_);
    if (Run* parent = find_run(run.parent)) parent->figures.work += run.figures.work;
    for (const std::uint32_t spark : run.sparks) sparks_.erase(spark);
    if (serial_at(run.address) == serial) serials_.erase(run.address);
    on_run_(run.figures);
  }

  const Profile& profile_;
  const std::function<void(const ActivitySpan&)>& on_span_;
  const std::function<void(const ConjunctionRun&)>& on_run_;
  double now_ = 0;
  std::vector<Engine> engines_;
  absl::flat_hash_map<std::uint32_t, Thread> threads_;
  std::map<Serial, Run> runs_;
  absl::flat_hash_map<std::uint64_t, Serial> serials_;  // addresses are used again
  absl::flat_hash_map<std::uint32_t, Serial> sparks_;
  Serial last_serial_ = 0;
};

}  // namespace

void sweep_schedule(const Profile& profile, const std::function<void(const ActivitySpan&)>& on_span,
                    const std::function<void(const ConjunctionRun&)>& on_run) {
  ScheduleSweep(profile, on_span, on_run).run();
}

std::string conjunction_name(const Profile& profile, std::uint32_t id) {
  const auto found = profile.schedule.names.find(id);
  return found != profile.schedule.names.end() ? found->second
                                               : "conjunction " + std::to_string(id);
}

}  // namespace dragnet::report
