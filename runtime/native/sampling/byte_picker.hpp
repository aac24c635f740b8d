// Poisson sampling of one thread's allocated bytes.
//
// Note [Picking bytes]
// ~~~~~~~~~~~~~~~~~~~~
// The distance to the next picked byte is exponential with mean G, the gap. A block of Z bytes
// holds a picked byte with probability p = 1 - exp(-Z/G), and then stands for Z/p bytes. With G =
// 128 KiB, one 256-byte block in 512 is picked and stands for 128 KiB; a 64 MiB block stands for
// itself. Z/p is unbiased however G moves, provided that G was fixed before the distance was drawn.
//
// A distance drawn under a wide gap could blind a thread long after the gap has narrowed. So each
// draw holds for one window of bytes only. The block that crosses the window's end gets a new draw,
// which biases nothing: where the window ends does not depend on the old draw.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace dragnet::native {

// SplitMix64. The standard engines are either too large for static TLS or too weak.
class Random {
 public:
  constexpr explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }
  // In (0, 1).
  double fraction() { return (static_cast<double>(next() >> 12) + 0.5) * 0x1p-52; }

 private:
  std::uint64_t state_;
};

class BytePicker {
 public:
  // The whole fast path. A block that does not pass goes to `decide`.
  [[gnu::always_inline]] bool passes(std::size_t size) {
    if (size >= until_stop_) [[unlikely]] {
      return false;
    }
    until_stop_ -= size;
    return true;
  }

  // If the block is picked, the probability that it had.
  std::optional<double> decide(std::size_t size, double gap) {
    if (size >= until_stop_ + stop_to_window_end_) {
      gap_ = gap;
      if (distance() > static_cast<double>(size)) {
        draw(gap);
        return std::nullopt;
      }
    }
    return -std::expm1(-static_cast<double>(size) / gap_);
  }

  // Follows each picked block.
  void draw(double gap) {
    gap_ = gap;
    until_stop_ = static_cast<std::size_t>(std::min<double>(std::ceil(distance()), kWindow));
    stop_to_window_end_ = kWindow - until_stop_;
  }

  [[nodiscard]] bool is_seeded() const { return is_seeded_; }
  void seed(std::uint64_t seed) {
    *this = {};
    random_ = Random(seed);
    is_seeded_ = true;
  }
  Random& random() { return random_; }

 private:
  static constexpr std::size_t kWindow = 1 << 20;

  double distance() { return -std::log(random_.fraction()) * gap_; }

  std::size_t until_stop_ = 0;  // to the picked byte or the window's end, whichever is first
  std::size_t stop_to_window_end_ = 0;
  double gap_ = 0;  // of the draw in force
  Random random_;
  bool is_seeded_ = false;
};

}  // namespace dragnet::native
