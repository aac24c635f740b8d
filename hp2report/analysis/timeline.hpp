// The landmarks in a curve of total bytes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hp2report/analysis/heap.hpp"

namespace dragnet::report {

// From `heap.totals`, sets its peak, the rise and fall around that, and its steady part.
void find_landmarks(const Profile& profile, HeapAnalysis& heap);

// The position where each window of the steady part starts. See Note [What a leak looks like].
std::vector<std::size_t> leak_windows(const Profile& profile, const HeapAnalysis& heap);

}  // namespace dragnet::report
