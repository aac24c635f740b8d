// Everything that the outputs show about one profile.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "hp2report/analysis/heap.hpp"
#include "hp2report/analysis/hot_spots.hpp"
#include "hp2report/analysis/markers.hpp"
#include "hp2report/analysis/parallel.hpp"
#include "hp2report/analysis/selection.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

enum class FindingKind : std::uint8_t { leak, thunks, waste, peak, memory, time, parallel, note };

inline constexpr std::array<std::string_view, 8> kFindingNames = {
    "leak", "thunks", "waste", "peak", "memory", "time", "parallel", "note"};
inline std::string_view name_of(FindingKind kind) {
  return kFindingNames[static_cast<std::size_t>(kind)];
}

// Plain sentences, which can hold any bytes that the profile's names do.
struct Finding {
  FindingKind kind = FindingKind::note;
  std::string text{};
  std::string advice{};
  // The evidence: bands of `Report::culprits`, a state, a moment.
  std::vector<Index> bands{};
  std::optional<State> state{};
  std::optional<double> time{};
};

struct Report {
  const Profile& profile;
  Selection selection;
  std::optional<HeapAnalysis> heap{};
  // When the view of a Dragnet log is the biography, whose bands name no line to blame.
  std::optional<HeapAnalysis> sites{};
  std::optional<HotSpots> hot_spots{};
  std::optional<ParallelAnalysis> parallel{};
  std::vector<Marker> markers{};
  std::string peak_phase{};
  bool peak_in_phase = false;       // or after a marker or message of that name
  std::vector<Finding> findings{};  // most important first

  // The bands that findings speak of. There must be a heap.
  [[nodiscard]] const HeapAnalysis& culprits() const { return sites ? *sites : *heap; }
};

Report make_report(const Profile& profile, const Selection& selection);

}  // namespace dragnet::report
