// The live samples of a process: where they lie, and what the scans have seen of them.
//
// It outlives any one Recording, since a forked child keeps its parent's blocks but not its log.
// Every member takes the one lock. A scan does not hold it while the kernel walks memory.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/native/pages/block_arena.hpp"
#include "runtime/native/pages/memory_view.hpp"
#include "runtime/native/pages/slots.hpp"
#include "runtime/native/sampling/byte_picker.hpp"
#include "runtime/native/sampling/rate.hpp"
#include "runtime/native/sampling/sample.hpp"
#include "runtime/native/session/options.hpp"
#include "runtime/native/session/recording.hpp"
#include "runtime/native/stacks/unwind.hpp"

namespace dragnet::native {

struct Request {
  std::size_t size;
  std::size_t alignment = 1;  // a power of two
  bool zeroed = false;
};

// How a block came to be sampled.
struct Pick {
  double probability;
  const CallStack& stack;
  Random& random;
};

class SampledHeap {
 public:
  SampledHeap(const Options& options, Random entropy);

  [[nodiscard]] double gap() const { return gap_.load(std::memory_order_relaxed); }
  // Since the start or the fork.
  [[nodiscard]] std::int64_t allocated() const { return allocated_; }

  // Null if the region has no room.
  void* allocate(const Request& request, const Pick& pick);
  // `was_copied` says that the last touches were realloc's.
  void release(void* block, bool was_copied);
  // For a block that stays within its size class, and stays the same sample.
  void note_size(void* block, std::size_t size);
  // Makes it a new sample at the same address, if it can.
  bool resize_in_place(void* block, std::size_t size, const Pick& pick);

  void mark(std::string_view text);
  void notify(std::string_view text);
  void begin_phase(std::string_view name);

  void start_recording(int proc);
  // Ends an era: sees which pages were touched, takes the census and clears them.
  void scan(const MemoryView& view, bool is_last);
  // Between scans.
  void tick(const MemoryView& view);
  std::string take_output();
  void stop_recording();

  void before_fork() { mutex_.lock(); }
  void after_fork(bool in_child);

 private:
  static constexpr Clock::time_point kStillFreeing = Clock::time_point::max();

  // What a scan leaves to do once the lock is released.
  struct Chores {
    std::vector<Address> touched_pages;
    std::vector<Sighting> quiet_slots;  // untouched for two scans
    std::vector<Address> freed_blocks;
  };

  void watch_block(Address block, Sample& sample, Random& random) const;
  void add(Address block, Sample sample, const Pick& pick);
  [[nodiscard]] bool is_worth_holding(const Sample& sample) const;
  void discard(Samples::iterator entry, std::vector<Address>& blocks_to_release);
  Chores apply(std::span<const Sighting> sightings, Clock::time_point started);
  [[nodiscard]] std::int64_t resident_without_slots(std::int64_t anonymous) const;
  void update_gap();
  // Calls `step(recording)` if there is one. A step that fails ends the log, not the program.
  template <class Step>
  void record(Step step);

  const Options& options_;
  const BlockArena arena_;
  std::atomic<double> gap_;
  std::atomic<std::int64_t> allocated_ = 0;

  std::mutex mutex_;
  Slots slots_;
  Frames frames_;
  Rate rate_;
  Samples samples_;
  std::int64_t live_ = 0;
  std::size_t block_pages_ = 0;  // watched pages outside the slots
  std::size_t held_bytes_ = 0;   // resident in freed blocks that wait for a scan
  Clock::time_point last_scan_{};
  std::vector<std::string> phases_;  // phase 1 is the first
  std::uint32_t phase_ = 0;
  std::unique_ptr<Recording> recording_;
  bool is_recording_ = false;  // false in a forked child, where `recording_` is the parent's
  bool was_forked_ = false;
};

}  // namespace dragnet::native
