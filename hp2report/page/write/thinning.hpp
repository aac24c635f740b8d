// Note [What the page holds]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~
// The page regroups the heap as the reader asks, so it gets every series, state by state, and not
// the bands of one view. To bound its size it keeps only some censuses, its *columns*: the highest
// of each span of time, and those at which the largest bands peak. Each column is a real census,
// so bands add up in any grouping and no spike is flattened.
//
// A heap that is still large then has its byte counts rounded, like floating-point numbers. With
// 8 significant bits, 255 is code 255, 256 and 258 are codes 256 and 257, 512 and 516 are 384 and
// 385. A *plane* holds one state, column after column: for each series, the change in its code.
// Most changes take one byte, and those of a steady heap are zero.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "hp2report/analysis/heap.hpp"

namespace dragnet::report::page {

struct Thinning {
  std::vector<std::size_t> columns;  // indices into `Profile::censuses`, rising
  std::vector<double> weights;       // the seconds that each stands for
  unsigned precision = 0;            // significant bits, or 0 for all of them
};

Thinning thin(const Profile& profile, const HeapAnalysis& heap);

// A plane of zeroes is empty.
struct Planes {
  std::array<std::string, kStates.size()> states;
  std::string error;
  std::vector<std::int64_t> allocated;  // by series, within the range
};

Planes code_planes(const Profile& profile, Layer layer, const Thinning& thinning);

}  // namespace dragnet::report::page
