#include "hp2report/read/samples.hpp"

#include "hp2report/read/input.hpp"

namespace dragnet::report {

static_assert(limits::kDefinitions - 1 <= Recording::kCellMask);

void SampleRecorder::begin(double time) {
  used_ = 0;
  total_ = 0;
  slot_ = 0;
  time_ = time;
  open_ = true;
}

Index SampleRecorder::cell_labelled(std::string_view label) {
  const auto found = cells_.find(absl::string_view(label.data(), label.size()));
  if (found != cells_.end()) return found->second;
  limits::require_room(profile_.cells.size(), limits::kDefinitions, "bands");
  const auto cell = static_cast<Index>(profile_.cells.size());
  profile_.cells.emplace_back().label = label;
  cells_.emplace(std::string(label), cell);
  followers_.push_back(kNone);
  return cell;
}

void SampleRecorder::add_slowly(Index cell, std::uint64_t bytes) {
  if (used_ + 2 > rows_.size()) {
    limits::require_room(rows_.size(), limits::kPendingRows, "rows in a census");
    rows_.resize(std::max<std::size_t>(1024, 2 * rows_.size()));
  }
  if (static_cast<std::int64_t>(bytes) < 0) {
    ++negative_rows_;
    bytes = 0;
  }
  rows_[used_++] = Recording::kBytesFollow << Recording::kCellBits | cell;
  rows_[used_++] = bytes;
  total_ += bytes;
  if (total_ > limits::kBytes) throw Damage("a band has an impossible size");
}

void SampleRecorder::end() {
  limits::require_room(profile_.censuses.size(), limits::kCensuses, "censuses");
  if (total_ > limits::kBytes) throw Damage("a census has an impossible size");
  Tape& tape = profile_.recording.rows;
  const auto size = static_cast<std::uint32_t>(used_ * sizeof rows_[0]);
  profile_.censuses.push_back({.time = time_,
                               .live = static_cast<std::int64_t>(total_),
                               .cell_bytes = size,
                               .offset = tape.size()});
  tape.append({reinterpret_cast<const char*>(rows_.data()), size});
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
