// A report as the page's data. `src/data/schema.ts` gives the shape of each part.
#pragma once

#include "hp2report/page/page.hpp"
#include "hp2report/page/write/archive.hpp"
#include "hp2report/page/write/excerpts.hpp"

namespace dragnet::report::page {

// What the parts of one page share while they are written.
struct Draft {
  explicit Draft(const PageOptions& options) : options(options), excerpts(options.source_folder) {}

  const PageOptions& options;
  Archive archive;
  Excerpts excerpts;
};

Json describe_run(const Report& report, Draft& draft);
Json describe_heap(const Report& report, const HeapAnalysis& heap, Draft& draft);
Json describe_stacks(const Profile& profile, Draft& draft);
Json describe_time(const Profile& profile, const HotSpots& spots, Draft& draft);
Json describe_parallel(const ParallelAnalysis& parallel, Archive& archive);
Json describe_findings(const std::vector<Finding>& findings);
Json describe_diff(const Diff& diff, Draft& draft);

}  // namespace dragnet::report::page
