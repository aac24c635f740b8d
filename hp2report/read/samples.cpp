#include "hp2report/read/samples.hpp"

#include <algorithm>
#include <span>

#include "hp2report/read/input.hpp"

namespace dragnet::report {

namespace {

template <class Item>
std::string_view bytes_of(const Item* items, std::size_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(Item)};
}

}  // namespace

void SampleRecorder::begin(double time) {
  used_ = 0;
  wide_.clear();
  total_ = 0;
  slot_ = 0;
  time_ = time;
  open_ = true;
}

Index SampleRecorder::cell_labelled(std::string_view label) {
  const auto found = labels_.find(absl::string_view(label.data(), label.size()));
  if (found != labels_.end()) return found->second;
  limits::require_room(profile_.cells.size(), limits::kDefinitions, "bands");
  const auto cell = static_cast<Index>(profile_.cells.size());
  profile_.cells.emplace_back().label = label;
  labels_.emplace(std::string(label), cell);
  followers_.push_back(kNone);
  return cell;
}

void SampleRecorder::add_slowly(Index cell, std::uint64_t bytes) {
  if (used_ == cells_.size()) {
    limits::require_room(used_, limits::kPendingRows, "rows in a census");
    cells_.resize(std::max<std::size_t>(1024, 2 * used_));
    narrow_.resize(cells_.size());
  }
  if (static_cast<std::int64_t>(bytes) < 0) {
    ++negative_rows_;
    bytes = 0;
  }
  if (bytes > kNarrowBytes) wide_.emplace_back(used_, bytes);
  cells_[used_] = cell;
  narrow_[used_++] = static_cast<std::uint32_t>(bytes);
  total_ += bytes;
  if (total_ > limits::kBytes) throw Damage("a band has an impossible size");
}

void SampleRecorder::end() {
  limits::require_room(profile_.censuses.size(), limits::kCensuses, "censuses");
  if (total_ > limits::kBytes) throw Damage("a census has an impossible size");
  Tape& tape = profile_.recording.rows;
  if (const auto cells = std::span(cells_).first(used_); !std::ranges::equal(cells, taped_cells_)) {
    taped_cells_.assign(cells.begin(), cells.end());
    taped_offset_ = tape.size();
    tape.append(bytes_of(cells.data(), used_));
  }
  const SampleBlock block{taped_offset_, static_cast<std::uint32_t>(used_),
                          wide_.empty() ? 4U : 8U};
  profile_.censuses.push_back(
      {.time = time_,
       .live = static_cast<std::int64_t>(total_),
       .cell_bytes = static_cast<std::uint32_t>(sizeof block + used_ * block.width),
       .offset = tape.size()});
  tape.append(bytes_of(&block, 1));
  if (wide_.empty()) {
    tape.append(bytes_of(narrow_.data(), used_));
  } else {
    std::vector<std::uint64_t> all(narrow_.data(), narrow_.data() + used_);
    for (const auto& [row, bytes] : wide_) all[row] = bytes;
    tape.append(bytes_of(all.data(), used_));
  }
  settled_cells_ = profile_.cells.size();
  open_ = false;
}

void SampleRecorder::finish() {
  profile_.cells.resize(settled_cells_);
  if (negative_rows_ > 0) {
    profile_.warnings.push_back(fmt::format("{} negative, from a fault in the runtime; read as 0",
                                            show_count(negative_rows_, "size is", "sizes are")));
  }
}

}  // namespace dragnet::report
