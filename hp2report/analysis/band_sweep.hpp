#pragma once

#include "hp2report/analysis/heap.hpp"

namespace dragnet::report {

// Fills `heap.figures` and what follows from them, in one playback. It needs the landmarks.
void sweep_bands(const Profile& profile, HeapAnalysis& heap);

}  // namespace dragnet::report
