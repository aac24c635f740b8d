// Sparks: thunks that are offered to whichever capability has nothing to do.
#pragma once

#include <optional>

#include "runtime/threads/capability.hpp"

namespace dragnet::runtime {

// Takes one that is still worth running: this capability's own, or else a stolen one.
std::optional<Spark> find_spark();
// Under the world's mutex.
bool sparks_in_reach();
// Consumes it. An exception stays in the thunk, for whoever forces that.
void run_spark(const Spark& spark) noexcept;

// Takes out the hints that no longer matter, so that they keep nothing alive. The caller releases
// them. For the pool's own capability, or a stopped world.
std::vector<Closure*> prune_sparks(Capability& capability);

}  // namespace dragnet::runtime
