// Behind the caches in sites and cost centres: each capability's own memo, then the catalogue.
#pragma once

#include "runtime/process.hpp"

namespace dragnet::runtime {

DRAGNET_INLINE void fill_cache(CellCache& cache, CellId cell) {
  const auto era = static_cast<std::uint64_t>(hot.tally.born_now);
  cache = {{hot.stack}, era << 32 | cell, &hot.tally.cells[cell]};
}

// Fills the cache for the current stack, era and user era.
void look_up_cell(const Site& site, CellCache& cache);

// The stack that a CAF runs under: its module's CAF, directly under MAIN.
StackId caf_stack(const Where& where);

CellId intern_cell(const LockedProfiler& profiler, InfoId id, StackId stack);

std::uint32_t current_user_era();
// For a stopped world.
void change_user_era(std::uint32_t era);

}  // namespace dragnet::runtime
