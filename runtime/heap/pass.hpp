// The one pass over the whole heap. Everything here is for a stopped world.
//
// Note [Roots by subtraction]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~
// Handles are never registered. Take away from each count the references that other closures hold,
// and what is left is held from outside the heap: those closures are the roots. Following them
// builds the counts up again, and what stays at 0 is a dead cycle, or hangs from one. Under -hr the
// count holds a retainer set meanwhile, and is built up afterwards.
#pragma once

#include <vector>

#include "profiler/format/rows.hpp"
#include "runtime/heap/closures.hpp"

namespace dragnet::runtime {

// What a pass cannot let go of until the world runs again. Declare it before the WorldStop.
class Leftovers {
 public:
  Leftovers() = default;
  ~Leftovers();
  Leftovers(const Leftovers&) = delete;
  Leftovers& operator=(const Leftovers&) = delete;

  void add(Disposer dispose, Word word) { items_.emplace_back(dispose, word); }
  [[nodiscard]] bool empty() const { return items_.empty(); }

 private:
  std::vector<std::pair<Disposer, Word>> items_;
};

struct PassStatistics {
  unsigned passes = 0;
  Time total{};
  Time longest{};
  Time last{};
  std::int64_t last_heap_size = 1;
};
inline constinit PassStatistics pass_statistics;

// Frees dead cycles. If asked, also finds how much of each cell each retainer set holds.
std::vector<format::RetainerRow> pass_over_heap(bool find_retainers, Leftovers& leftovers);

void sweep_heap();

}  // namespace dragnet::runtime
