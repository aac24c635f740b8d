// One capability's work-stealing deque. A spark is at least a thunk's worth of work, and the lock
// is contended only by a thief, so a lock-free deque would buy little.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "dragnet/detail/closure.hpp"

namespace dragnet::runtime {

struct Spark {
  detail::Word lazy = 0;  // owned
  bool must_run = false;
  std::uint64_t conjunction = 0;  // that it is a conjunct of, if any
  std::uint32_t id = 0;
};

// The fates of sparks, in the order of their event.
struct SparkCounters {
  std::uint64_t created = 0;
  std::uint64_t dud = 0;
  std::uint64_t overflowed = 0;
  std::uint64_t converted = 0;
  std::uint64_t dropped = 0;  // GHC's "GC'd": nothing else wanted the value
  std::uint64_t fizzled = 0;
};

class SparkPool {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  void push(const Spark& spark) {
    const std::lock_guard lock(mutex_);
    sparks_.push_back(spark);
    size_ = sparks_.size();
  }

  // The oldest is likely to be the most work.
  std::optional<Spark> take_oldest() {
    if (size() == 0) return std::nullopt;
    const std::lock_guard lock(mutex_);
    if (sparks_.empty()) return std::nullopt;
    const Spark spark = sparks_.front();
    sparks_.pop_front();
    size_ = sparks_.size();
    return spark;
  }

  // Its own conjuncts are nearly always the newest, so the search starts there.
  std::optional<Spark> take_back(std::uint64_t conjunction) {
    const std::lock_guard lock(mutex_);
    for (auto place = sparks_.end(); place != sparks_.begin();) {
      if ((--place)->conjunction != conjunction) continue;
      const Spark spark = *place;
      sparks_.erase(place);
      size_ = sparks_.size();
      return spark;
    }
    return std::nullopt;
  }

  template <class Predicate>
  void remove_if(Predicate unwanted) {
    const std::lock_guard lock(mutex_);
    std::erase_if(sparks_, unwanted);
    size_ = sparks_.size();
  }

 private:
  std::mutex mutex_;
  std::deque<Spark> sparks_;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace dragnet::runtime
