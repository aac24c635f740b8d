// Behind the caches in sites and cost centres: each capability's own memo, then the catalogue.
#pragma once

#include "runtime/process.hpp"

namespace dragnet::runtime {

// The stack that a CAF runs under: its module's CAF, directly under MAIN.
StackId caf_stack(const Where& where);

CellId intern_cell(const LockedProfiler& profiler, InfoId id, StackId stack);

std::uint32_t current_user_era();
// For a stopped world.
void change_user_era(std::uint32_t era);

}  // namespace dragnet::runtime
