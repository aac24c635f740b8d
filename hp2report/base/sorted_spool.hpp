#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "hp2report/base/tape.hpp"

namespace dragnet::report {

// Any number of records, read back in the order of their member `Key`, and otherwise as they were
// added: a merge sort whose runs lie on a tape.
template <class Record, auto Key>
class SortedSpool {
  static_assert(std::is_trivially_copyable_v<Record>);

 public:
  void add(const Record& record) {
    // Input that comes as long ordered stretches is cut between them, and needs no sorting.
    const bool steps_back = !pending_.empty() && record.*Key < pending_.back().*Key;
    if (pending_.size() == kLongRun || (steps_back && ordered_ && pending_.size() >= kShortRun)) {
      seal();
    } else if (steps_back) {
      ordered_ = false;
    }
    pending_.push_back(record);
  }

  // Makes what was added visible to cursors.
  void seal() {
    if (pending_.empty()) return;
    if (!ordered_) {
      std::stable_sort(pending_.begin(), pending_.end(),
                       [](const Record& a, const Record& b) { return a.*Key < b.*Key; });
    }
    runs_.push_back({pending_.front().*Key, tape_.size(), pending_.size()});
    tape_.append(
        {reinterpret_cast<const char*>(pending_.data()), pending_.size() * sizeof(Record)});
    pending_.clear();
    ordered_ = true;
  }

  [[nodiscard]] bool empty() const { return runs_.empty(); }

  class Cursor;

 private:
  static constexpr std::size_t kShortRun = 1 << 12;
  static constexpr std::size_t kLongRun = 1 << 17;

  struct Run {
    std::uint64_t key;  // of its first record
    std::uint64_t offset;
    std::size_t records;
  };

  Tape tape_;
  std::vector<Run> runs_;
  std::vector<Record> pending_;
  bool ordered_ = true;
};

template <class Record, auto Key>
class SortedSpool<Record, Key>::Cursor {
 public:
  explicit Cursor(const SortedSpool& spool) : tape_(spool.tape_), heads_(spool.runs_.size()) {
    for (std::size_t run = 0; run < heads_.size(); ++run) {
      heads_[run].rest = spool.runs_[run];
      queue_.emplace_back(spool.runs_[run].key, run);
    }
    std::make_heap(queue_.begin(), queue_.end(), std::greater());
  }

  // Visits the records not yet seen whose key is at most `limit`.
  template <class Visit>
  void advance_to(std::uint64_t limit, Visit visit) {
    while (!queue_.empty() && queue_.front().first <= limit) {
      std::pop_heap(queue_.begin(), queue_.end(), std::greater());
      Place place = queue_.back();
      queue_.pop_back();
      Head& head = heads_[place.second];
      for (Record record; peek(head, record); head.bytes.remove_prefix(sizeof record)) {
        place.first = record.*Key;
        if (place.first > limit || (!queue_.empty() && queue_.front() < place)) {
          queue_.push_back(place);
          std::push_heap(queue_.begin(), queue_.end(), std::greater());
          break;
        }
        visit(record);
      }
    }
  }

 private:
  using Place = std::pair<std::uint64_t, std::size_t>;  // a run's next key, and the run
  struct Head {
    Run rest;
    std::string_view bytes;
    std::string scratch;
  };

  bool peek(Head& head, Record& record) const {
    if (head.bytes.empty()) {
      const std::size_t records = std::min<std::size_t>(head.rest.records, 1024);
      if (records == 0) {
        std::string().swap(head.scratch);
        return false;
      }
      head.bytes = tape_.read(head.rest.offset, records * sizeof record, head.scratch);
      head.rest.offset += head.bytes.size();
      head.rest.records -= records;
    }
    std::memcpy(&record, head.bytes.data(), sizeof record);
    return true;
  }

  const Tape& tape_;
  std::vector<Head> heads_;
  std::vector<Place> queue_;
};

}  // namespace dragnet::report
