// The ledger's fast half: what a heap does inline when an object is born, used or dies.
//
// Each capability has its own counters, so nothing here is atomic. An object may die on another
// capability than it was born on: only the sum over all of them means anything.
// See Note [Waste until proven useful] in profiler/format/biography.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dragnet::detail {

using CellId = std::uint32_t;
using StackId = std::uint32_t;
using Era = std::uint32_t;

// An era above a used bit: of birth until the first use, then of the last use.
enum class EraWord : std::uint32_t {};

constexpr EraWord born_in(Era era) { return EraWord{era << 1}; }
constexpr EraWord used_in(Era era) { return EraWord{era << 1 | 1}; }
constexpr Era era_of(EraWord word) { return static_cast<std::uint32_t>(word) >> 1; }
constexpr unsigned was_used(EraWord word) { return static_cast<std::uint32_t>(word) & 1; }

struct alignas(64) CellCounters {
  // The first two are the values of the used bit, so that it can be the index.
  enum Slot : unsigned { kUnused = 0, kIdle = 1, kUsedNow = 2 };

  std::int64_t allocated;
  std::int64_t held[3];     // kUnused leaves out `allocated`, so that a birth is one addition
  std::int64_t revoked[2];  // unused and idle bytes whose waste was ended in this era
  double variance;          // of the live bytes, for a heap that samples
};

// The bytes of one cell that have been revoked from one era word onwards.
struct OpenSpan {
  std::uint64_t key;  // cell and era word
  std::int64_t bytes;
};

// A direct-mapped cache in front of the ledger's table of spans.
struct SpanCache {
  static constexpr std::size_t kSlots = 4096;
  OpenSpan slots[kSlots];

  void add(CellId cell, EraWord since, std::int64_t bytes) noexcept {
    const auto word = static_cast<std::uint32_t>(since);
    const std::uint64_t key = std::uint64_t{cell} << 32 | word;
    // Neighbouring eras of a cell get neighbouring slots.
    OpenSpan& slot = slots[(word + cell * 1567) % kSlots];
    if (slot.key != key) [[unlikely]] {
      return replace(slot, {key, bytes});
    }
    slot.bytes += bytes;
  }

 private:
  void replace(OpenSpan& slot, OpenSpan span) noexcept;
};

// A view of one capability's ledger in one era. A heap may keep a copy where it is cheap to reach,
// and renews it after each census.
struct Tally {
  CellCounters* cells = nullptr;
  SpanCache* spans = nullptr;
  EraWord born_now{};
  EraWord used_now{};

  EraWord born(CellId cell, std::int64_t bytes) const noexcept {
    cells[cell].allocated += bytes;
    return born_now;
  }

  // A birth that is no allocation: the same memory, starting again as something unused.
  EraWord reborn(CellId cell, std::int64_t bytes) const noexcept {
    cells[cell].held[CellCounters::kUnused] += bytes;
    return born_now;
  }

  // Returns the object's new word.
  EraWord used(CellId cell, EraWord word, std::int64_t bytes) const noexcept {
    if (word != used_now) {
      cells[cell].held[CellCounters::kUsedNow] += bytes;
      cells[cell].held[was_used(word)] -= bytes;
      revoke(cell, word, bytes);
    }
    return used_now;
  }

  // The same, for an object whose word is `born_now`.
  void used_when_fresh(CellId cell, std::int64_t bytes) const noexcept {
    CellCounters& counters = cells[cell];
    counters.held[CellCounters::kUnused] -= bytes;
    counters.held[CellCounters::kUsedNow] += bytes;
  }

  void died(CellId cell, EraWord word, std::int64_t bytes) const noexcept {
    cells[cell].held[word == used_now ? CellCounters::kUsedNow : was_used(word)] -= bytes;
  }

  // A last use, a death and a rebirth, with no counter changed twice.
  void used_up(CellId cell, EraWord word, std::int64_t bytes) const noexcept {
    if (was_used(word) != 0) {
      died(cell, word, bytes);
      reborn(cell, bytes);
    }
    if (word != used_now) revoke(cell, word, bytes);
  }

  // For a heap that samples: the object stands for `extra` more bytes from now on.
  void reweighed(CellId cell, EraWord word, std::int64_t extra) const noexcept {
    died(cell, word, -extra);
  }

 private:
  // The span of an object that was used in the last era is empty too, but that is not worth a
  // branch: its two edits cancel.
  void revoke(CellId cell, EraWord word, std::int64_t bytes) const noexcept {
    if (word == born_now) return;
    cells[cell].revoked[was_used(word)] += bytes;
    spans->add(cell, word, bytes);
  }
};

}  // namespace dragnet::detail
