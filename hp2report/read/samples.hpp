#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hp2report/model/profile.hpp"
#include "hp2report/read/limits.hpp"

namespace dragnet::report {

// Records GHC's censuses, from an eventlog or a .hp file. Each label becomes a cell.
//
// A census lists its bands in much the same order as the one before, so the label that followed
// last time is compared first, and most rows need no search for their end and no hashing.
class SampleRecorder {
 public:
  explicit SampleRecorder(Profile& profile) : profile_(profile) {}

  [[nodiscard]] bool is_open() const { return open_; }
  void begin(double time);
  void end();
  // Drops an unfinished census, and the cells that only it named.
  void finish();

  // The cell of the label that `text` starts with, if that is the expected one and `delimiter`
  // follows it; then `length` is the label's. Otherwise kNone.
  Index expected_cell(std::string_view text, char delimiter, std::size_t& length) const {
    const Index cell = followers_[slot_];
    if (cell == kNone) return kNone;
    const std::string& label = profile_.cells[cell].label;
    length = label.size();
    return text.size() > length && text[length] == delimiter && same_bytes(text.data(), label)
               ? cell
               : kNone;
  }
  Index cell_labelled(std::string_view label);
  // The same, for a label whose end is known, trying the expected one first.
  Index cell_keyed(std::string_view key) {
    const Index cell = followers_[slot_];
    return cell != kNone && profile_.cells[cell].label == key ? cell : cell_labelled(key);
  }

  // Bytes from 2^63 up are negative.
  [[gnu::always_inline]] void add(Index cell, std::uint64_t bytes) {
    followers_[slot_] = cell;
    slot_ = cell + 1;
    if (bytes > kNarrowBytes || used_ == cells_.size()) [[unlikely]]
      return add_slowly(cell, bytes);
    cells_[used_] = cell;
    narrow_[used_++] = static_cast<std::uint32_t>(bytes);
    total_ += bytes;
  }

 private:
  static constexpr std::uint64_t kNarrowBytes = 0xFFFFFFFF;

  // Labels are short, and a call to memcmp takes longer than comparing them.
  static bool same_bytes(const char* text, const std::string& label) {
    constexpr std::size_t kWord = 8;
    if (label.size() < kWord || label.size() > 2 * kWord) {
      return std::memcmp(text, label.data(), label.size()) == 0;
    }
    const std::size_t last = label.size() - kWord;
    return std::memcmp(text, label.data(), kWord) == 0 &&
           std::memcmp(text + last, label.data() + last, kWord) == 0;
  }
  void add_slowly(Index cell, std::uint64_t bytes);

  Profile& profile_;
  absl::flat_hash_map<std::string, Index> labels_;
  std::vector<Index> followers_ = {kNone};  // of the start of a census, then of each cell
  std::size_t slot_ = 0;
  // The open census: `used_` rows, and those of them whose bytes need more than 32 bits.
  std::vector<Index> cells_;
  std::vector<std::uint32_t> narrow_;
  std::vector<std::pair<std::size_t, std::uint64_t>> wide_;
  std::size_t used_ = 0;
  std::vector<Index> taped_cells_;
  std::uint64_t taped_offset_ = 0;
  std::uint64_t total_ = 0;
  double time_ = 0;
  bool open_ = false;
  std::size_t settled_cells_ = 0;
  std::uint64_t negative_rows_ = 0;
};

}  // namespace dragnet::report
