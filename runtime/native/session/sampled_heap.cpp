#include "runtime/native/session/sampled_heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/native/jemalloc.hpp"
#include "runtime/native/pages/watch.hpp"

namespace dragnet::native {
namespace {

constexpr std::size_t kMostPagesPerBlock = 256;
constexpr std::size_t kMostPhases = 1024;
// jemalloc gives a freed block of this size straight back to the kernel.
constexpr std::size_t kHugeBlock = 8 << 20;
constexpr std::size_t kMostHeldBytes = 8 << 20;

std::size_t resident_when_held(const Sample& sample) {
  return sample.size >= kHugeBlock ? 0 : sample.size;
}

void purge_all_but_watched_pages(Address block, const Sample& sample) {
  Address start = block;
  for (const WatchedPage& page : sample.pages) {
    madvise(pointer_to(start), page.address - start, MADV_DONTNEED);
    start = page.address + kPageSize;
  }
  const Address end = page_of(block + sample.size);
  if (start < end) madvise(pointer_to(start), end - start, MADV_DONTNEED);
}

void release_blocks(std::span<const Address> blocks) {
  for (const Address block : blocks) {
    rejoin(block, plain_malloc_usable_size(pointer_to(block)));
    BlockArena::release(pointer_to(block));
  }
}

}  // namespace

SampledHeap::SampledHeap(const Options& options, Random entropy)
    : options_(options),
      arena_(entropy.next()),
      slots_(entropy.next()),
      rate_(options.samples, options.seed.has_value()) {
  update_gap();
}

template <class Step>
void SampledHeap::record(Step step) {
  if (!is_recording_) return;
  try {
    step(*recording_);
  } catch (const std::exception& trouble) {
    is_recording_ = false;
    recording_->put_notice(std::string("Profiling stopped early: ") + trouble.what() + ".");
  }
}

void SampledHeap::update_gap() {
  rate_.advance_to(Clock::now());
  const std::size_t mappings = samples_.size() + 2 * block_pages_;
  gap_.store(rate_.gap(live_, mappings), std::memory_order_relaxed);
}

void* SampledHeap::allocate(const Request& request, const Pick& pick) {
  const int flags = MALLOCX_LG_ALIGN(std::countr_zero(request.alignment));
  const std::size_t usable = nallocx(request.size, flags);
  if (usable == 0) return nullptr;
  Sample sample;
  sample.size = request.size;

  if (usable > kPageSize || request.alignment > kPageSize) {
    void* const block = arena_.allocate(request.size, request.alignment, request.zeroed);
    if (block == nullptr) return nullptr;
    watch_block(address_of(block), sample, pick.random);
    const std::lock_guard lock(mutex_);
    add(address_of(block), std::move(sample), pick);
    return block;
  }

  const std::lock_guard lock(mutex_);
  const std::optional<Address> page = slots_.take();
  if (!page) return nullptr;
  const Address block = Slots::block_in(*page, usable);
  if (request.zeroed) std::memset(pointer_to(block), 0, usable);
  sample.pages.push_back({*page});
  sample.filled = usable;
  sample.stand_in = plain_mallocx(request.size, flags);
  add(block, std::move(sample), pick);
  return pointer_to(block);
}

// Cuts the block into equal stretches, and watches one byte's page in each.
void SampledHeap::watch_block(Address block, Sample& sample, Random& random) const {
  const std::size_t pages = (sample.size + kPageSize - 1) / kPageSize;
  const auto wanted = static_cast<std::size_t>(static_cast<double>(sample.size) / gap());
  const std::size_t count = std::clamp<std::size_t>(wanted, 1, std::min(pages, kMostPagesPerBlock));
  sample.pages.reserve(count);
  for (std::size_t stretch = 0; stretch < count; ++stretch) {
    const std::size_t start = stretch * pages / count * kPageSize;
    const std::size_t size =
        std::min(sample.size, (stretch + 1) * pages / count * kPageSize) - start;
    const Address page = page_of(block + start + random.next() % size);
    isolate(page);
    clear_run(page, 1);
    sample.pages.push_back({page, static_cast<double>(size) / static_cast<double>(sample.size)});
  }
}

void SampledHeap::add(Address block, Sample sample, const Pick& pick) {
  // Unwinding 16 frames takes about as long as watching a page.
  const double cost = static_cast<double>(sample.pages.size()) +
                      static_cast<double>(pick.stack.calls().size()) / 16;
  sample.probability = pick.probability;
  sample.stack = frames_.intern(pick.stack.calls());
  sample.phase = phase_;
  sample.born_at = Clock::now();
  live_ += sample.weight();
  allocated_ += sample.weight();
  if (!is_slot(block)) block_pages_ += sample.pages.size();
  Sample& added = samples_[block] = std::move(sample);
  record([&](Recording& recording) { recording.born(added, false); });
  rate_.charge(cost, gap());
  update_gap();
}

// Only a block that has sat idle through a scan can have a last touch worth telling.
bool SampledHeap::is_worth_holding(const Sample& sample) const {
  return is_recording_ && recording_->sees_touches() && sample.scanned &&
         held_bytes_ + resident_when_held(sample) <= kMostHeldBytes &&
         std::ranges::any_of(sample.pages,
                             [&](const WatchedPage& page) { return page.active_at < last_scan_; });
}

void SampledHeap::release(void* block, bool was_copied) {
  std::unique_lock lock(mutex_);
  const auto entry = samples_.find(address_of(block));
  if (entry == samples_.end() || entry->second.freed_at) return;  // freed twice
  Sample& sample = entry->second;
  record([&](Recording& recording) {
    if (recording.ends_a_peak(sample)) recording.census(samples_, 0);
    recording.died(sample);
  });
  live_ -= sample.weight();
  plain_free(sample.stand_in);

  std::vector<Address> blocks;
  if (was_copied || !is_worth_holding(sample)) {
    discard(entry, blocks);
  } else {
    held_bytes_ += resident_when_held(sample);
    if (sample.size >= kHugeBlock) {
      sample.freed_at = kStillFreeing;
      lock.unlock();
      purge_all_but_watched_pages(entry->first, sample);
      lock.lock();
    }
    sample.freed_at = Clock::now();
  }
  update_gap();
  lock.unlock();
  release_blocks(blocks);
}

void SampledHeap::discard(Samples::iterator entry, std::vector<Address>& blocks_to_release) {
  const auto& [block, sample] = *entry;
  if (sample.freed_at) held_bytes_ -= resident_when_held(sample);
  if (is_slot(block)) {
    slots_.give_back(page_of(block));
  } else {
    block_pages_ -= sample.pages.size();
    blocks_to_release.push_back(block);
  }
  samples_.erase(entry);
}

void SampledHeap::note_size(void* block, std::size_t size) {
  const std::lock_guard lock(mutex_);
  const auto entry = samples_.find(address_of(block));
  if (entry == samples_.end()) return;
  live_ -= entry->second.weight();
  entry->second.size = size;
  live_ += entry->second.weight();
}

bool SampledHeap::resize_in_place(void* block, std::size_t size, const Pick& pick) {
  const std::size_t old_size = plain_malloc_usable_size(block);
  // The tail of a shrinking block is another's as soon as jemalloc has it back.
  std::unique_lock lock(mutex_);
  const auto entry = samples_.find(address_of(block));
  if (entry == samples_.end() || !arena_.resize_in_place(block, size)) return false;
  Sample sample;
  sample.size = size;
  sample.filled = entry->second.size;
  record([&](Recording& recording) {
    if (size < old_size && recording.ends_a_peak(entry->second)) recording.census(samples_, 0);
    recording.died(entry->second);
  });
  live_ -= entry->second.weight();
  std::vector<Address> kept;
  discard(entry, kept);
  rejoin(address_of(block), old_size);
  watch_block(address_of(block), sample, pick.random);
  add(address_of(block), std::move(sample), pick);
  return true;
}

void SampledHeap::mark(std::string_view text) {
  const std::lock_guard lock(mutex_);
  record([&](Recording& recording) { recording.put_marker(text); });
}

void SampledHeap::notify(std::string_view text) {
  const std::lock_guard lock(mutex_);
  record([&](Recording& recording) { recording.put_notice(text); });
}

void SampledHeap::begin_phase(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find(phases_, name);
  phase_ = static_cast<std::uint32_t>(known - phases_.begin() + 1);
  if (known != phases_.end()) return;
  if (phases_.size() == kMostPhases) {
    phase_ = 0;
    return;
  }
  phases_.emplace_back(name);
  record([&](Recording& recording) { recording.put_phase(phase_, name); });
}

void SampledHeap::start_recording(int proc) {
  const std::lock_guard lock(mutex_);
  std::optional<std::string> why_blind = "the addresses for watched pages, at 1 TiB, are not free";
  if (const std::optional<Address> page = slots_.take()) {
    build_fence();
    why_blind = MemoryView(proc).why_blind(*page);
    slots_.give_back(*page);
  }
  recording_ = std::make_unique<Recording>(options_, frames_, why_blind);
  is_recording_ = true;
  record([&](Recording& recording) {
    for (std::uint32_t phase = 1; phase <= phases_.size(); ++phase) {
      recording.put_phase(phase, phases_[phase - 1]);
    }
    for (auto& [block, sample] : samples_) {
      if (sample.freed_at) {
        sample.scanned = false;  // its cell is one of another log
      } else {
        recording.born(sample, was_forked_ && sample.born_at < last_scan_);
      }
    }
    recording.census(samples_, 0);
  });
}

void SampledHeap::scan(const MemoryView& view, bool is_last) {
  std::unique_lock lock(mutex_);
  if (!is_recording_) return;
  const Clock::time_point started = Clock::now();
  std::vector<Sighting> sightings;
  if (recording_->sees_touches()) {
    sightings.reserve(samples_.size() + block_pages_);
    for (const auto& [block, sample] : samples_) {
      for (const WatchedPage& page : sample.pages) sightings.push_back({page.address});
    }
  }
  lock.unlock();
  view.look_at(sightings);
  view.look_closer(sightings);
  const std::int64_t anonymous = view.anonymous_bytes();

  lock.lock();
  const Chores chores = apply(sightings, started);
  record([&](Recording& recording) {
    recording.census(samples_, resident_without_slots(anonymous));
    if (is_last) recording.finish();
  });
  update_gap();
  if (is_last) is_recording_ = false;
  lock.unlock();

  if (is_last) return;
  // Only those seen touched: a touch of any other since the reading must not be lost.
  clear_pages(chores.touched_pages);
  group_slots(chores.quiet_slots);
  release_blocks(chores.freed_blocks);
  arena_.decay();
}

SampledHeap::Chores SampledHeap::apply(std::span<const Sighting> sightings,
                                       Clock::time_point started) {
  Chores chores;
  auto sighting = sightings.begin();
  for (auto next = samples_.begin(); next != samples_.end();) {
    const auto entry = next++;
    auto& [block, sample] = *entry;
    if (sample.born_at >= started || sample.freed_at >= started) continue;
    for (WatchedPage& page : sample.pages) {
      while (sighting != sightings.end() && sighting->page < page.address) ++sighting;
      if (sighting == sightings.end() || sighting->page != page.address) continue;
      if (sample.freed_at) {
        if (sighting->touched && sample.scanned && page.active_at < last_scan_) {
          record([&](Recording& recording) { recording.touched_as_freed(entry->second, page); });
        }
        continue;
      }
      if (sighting->touched) {
        chores.touched_pages.push_back(page.address);
      } else if (is_slot(block) && sample.scanned && page.active_at < last_scan_) {
        chores.quiet_slots.push_back(*sighting);
      }
      page.touched = sighting->touched || (!sample.scanned && page.address < block + sample.filled);
      if (page.touched || !sample.scanned) page.active_at = started;
    }
    sample.scanned = true;
    if (sample.freed_at) discard(entry, chores.freed_blocks);
  }
  last_scan_ = started;
  return chores;
}

void SampledHeap::tick(const MemoryView& view) {
  const std::int64_t anonymous = view.anonymous_bytes();
  const std::lock_guard lock(mutex_);
  record([&](Recording& recording) {
    if (!recording.has_moved_since_census()) return;
    recording.census(samples_, resident_without_slots(anonymous));
  });
  update_gap();
}

std::int64_t SampledHeap::resident_without_slots(std::int64_t anonymous) const {
  return std::max<std::int64_t>(0,
                                anonymous - static_cast<std::int64_t>(slots_.count() * kPageSize));
}

std::string SampledHeap::take_output() {
  const std::lock_guard lock(mutex_);
  return recording_ ? recording_->take_output() : "";
}

void SampledHeap::stop_recording() {
  const std::lock_guard lock(mutex_);
  is_recording_ = false;
}

void SampledHeap::after_fork(bool in_child) {
  if (in_child) {
    is_recording_ = false;
    was_forked_ = true;
    last_scan_ = Clock::now();
    allocated_ = 0;
    rate_.forget_pace();
    update_gap();
  }
  mutex_.unlock();
}

}  // namespace dragnet::native
