#include <cmath>

#include "hp2report/page/write/describe.hpp"

namespace dragnet::report::page {
namespace {

Json describe_sparks(const SparkFates& sparks) {
  return {{"created", sparks.created},       {"converted", sparks.converted},
          {"stolen", sparks.stolen},         {"dud", sparks.dud},
          {"overflowed", sparks.overflowed}, {"fizzled", sparks.fizzled},
          {"collected", sparks.collected},   {"remaining", sparks.remaining}};
}

Json describe_capability(const CapabilityActivity& capability, Archive& archive) {
  const auto thousandths = [](float share) { return std::lround(1000 * share); };
  return {{"number", capability.capability},
          {"running", capability.running},
          {"collecting", capability.collecting},
          {"idle", capability.idle},
          {"sparks", describe_sparks(capability.sparks)},
          {"runningShare", archive.integers(capability.running_share, thousandths)},
          {"collectingShare", archive.integers(capability.collecting_share, thousandths)}};
}

Json describe_conjunction(const ConjunctionFigures& conjunction) {
  return {{"name", printable(conjunction.name)},  {"runs", conjunction.runs},
          {"stolen", conjunction.stolen},         {"elapsed", conjunction.elapsed},
          {"speedUp", conjunction.speed_up()},    {"barrierWait", conjunction.barrier_wait},
          {"futureWait", conjunction.future_wait}};
}

}  // namespace

Json describe_parallel(const ParallelAnalysis& parallel, Archive& archive) {
  Json capabilities = Json::array();
  for (const CapabilityActivity& capability : parallel.capabilities)
    capabilities.push_back(describe_capability(capability, archive));
  Json conjunctions = Json::array();
  for (const ConjunctionFigures& conjunction : parallel.conjunctions)
    conjunctions.push_back(describe_conjunction(conjunction));
  return {{"from", parallel.from},
          {"to", parallel.to},
          {"busy", parallel.busy()},
          {"collections", parallel.collections},
          {"longestPause", parallel.longest_pause},
          {"capabilities", std::move(capabilities)},
          {"sparks", describe_sparks(parallel.sparks)},
          {"conjunctions", std::move(conjunctions)}};
}

}  // namespace dragnet::report::page
