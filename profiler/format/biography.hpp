// The arithmetic that turns censuses and corrections into a biography.
//
// Note [Waste until proven useful]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// A census cannot tell an idle object from a finished one, so it assumes the worst: unused
// bytes are VOID and idle bytes are DRAG. A later use revokes that for the eras between.
// Census k ends era k. Take 24 bytes born in era 1 and used in eras 3 and 6:
//
//   census           1     2     3     4     5     6     7
//   as counted       unused unused used idle  idle  used  idle
//   edits to lag     +24         -24
//   edits to use                       +24         -24
//   biography        LAG   LAG   USE   USE   USE   USE   DRAG
//
// A span is two edits to a difference array, so a use is O(1), and whatever has been
// written so far is the whole biography of a program that ended there.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace dragnet::format {

// Live bytes as a census counts them.
struct Holding {
  std::int64_t unused = 0;  // never used so far
  std::int64_t used = 0;    // used in the era that this census ends
  std::int64_t idle = 0;    // used, but only in earlier eras

  [[nodiscard]] std::int64_t live() const { return unused + used + idle; }
  Holding& operator+=(const Holding& other) {
    unused += other.unused;
    used += other.used;
    idle += other.idle;
    return *this;
  }
  bool operator==(const Holding&) const = default;
};

// Bytes of one census that later uses have cleared.
struct Revision {
  std::int64_t lag = 0;  // counted as unused, but used later
  std::int64_t use = 0;  // counted as idle, but used again

  Revision& operator+=(const Revision& other) {
    lag += other.lag;
    use += other.use;
    return *this;
  }
  bool operator==(const Revision&) const = default;
};

// One edit to a cell's difference array: `change` applies to census `era` and all later ones.
struct Correction {
  std::uint32_t cell = 0;
  std::uint32_t era = 0;
  Revision change;
};

struct Biography {
  std::int64_t lag = 0;
  std::int64_t use = 0;
  std::int64_t drag = 0;
  std::int64_t void_ = 0;
  std::int64_t inherent = 0;

  [[nodiscard]] std::int64_t live() const { return lag + use + drag + void_ + inherent; }
  Biography& operator+=(const Biography& other) {
    lag += other.lag;
    use += other.use;
    drag += other.drag;
    void_ += other.void_;
    inherent += other.inherent;
    return *this;
  }
  bool operator==(const Biography&) const = default;
};

// The clamps never bite on exact counts. A sampled heap that raised its weights in mid-run can
// clear more bytes than an earlier census estimated.
inline Biography resolve(const Holding& holding, const Revision& revision, bool inherent) {
  if (inherent) return {.inherent = holding.live()};
  const std::int64_t lag = std::max<std::int64_t>(0, std::min(revision.lag, holding.unused));
  const std::int64_t use = std::max<std::int64_t>(0, std::min(revision.use, holding.idle));
  return {.lag = lag,
          .use = holding.used + use,
          .drag = holding.idle - use,
          .void_ = holding.unused - lag};
}

// Sums the difference arrays, census by census.
class RevisionSweep {
 public:
  // Every correction's cell is below `cells`.
  RevisionSweep(std::vector<Correction> corrections, std::size_t cells)
      : corrections_(std::move(corrections)), revisions_(cells) {
    std::ranges::sort(corrections_, {}, &Correction::era);
  }

  // Eras come in rising order.
  void advance_to(std::uint32_t era) {
    for (; next_ < corrections_.size() && corrections_[next_].era <= era; ++next_) {
      revisions_[corrections_[next_].cell] += corrections_[next_].change;
    }
  }

  [[nodiscard]] const Revision& of(std::uint32_t cell) const { return revisions_[cell]; }

 private:
  std::vector<Correction> corrections_;
  std::vector<Revision> revisions_;
  std::size_t next_ = 0;
};

}  // namespace dragnet::format
