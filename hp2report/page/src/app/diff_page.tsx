// The page of two runs: what changed, with each run's own page a press away.
import type { Diff, Finding, Heap, Run } from "../data/schema";
import { CostDiff } from "../diff/cost_diff";
import { HeapDiff } from "../diff/heap_diff";
import { cleared, type Navigation, type Place } from "../select/place";
import { Choice } from "../widgets/controls";
import { shortCommand } from "../widgets/format";
import { Findings } from "./findings";
import { comparedFacts, Header, Warnings } from "./header";
import { RunPage } from "./run_page";

const PARTS = [
  ["changes", "Changes"],
  ["before", "Before"],
  ["after", "After"],
] as const;

const hasHeap = (run: Run): run is Run & { heap: Heap } => run.heap !== undefined;

function evidenceOf({ kind, bands }: Finding): Place | undefined {
  if (bands.length > 0) return { band: bands[0] };
  return kind === "waste" ? { sort: "waste" } : undefined;
}

/** A leak that has gone is good news, and must not look like a new one. */
function findingsOf({ findings, bands }: Diff): Finding[] {
  const isFixed = (finding: Finding) =>
    finding.kind === "leak" && !bands?.leaks[1][finding.bands[0] ?? 0];
  return findings.map((finding) => (isFixed(finding) ? { ...finding, kind: "fixed" } : finding));
}

export function DiffPage({
  runs,
  diff,
  version,
  place,
  go,
}: Navigation & { runs: [Run, Run]; diff: Diff; version: string }) {
  const [before, after] = runs;
  const part = PARTS.find(([key]) => key === place.run)?.[0] ?? "changes";
  const choice = (
    <Choice
      label="Run"
      options={PARTS}
      chosen={part}
      onChoose={(run) => go({ ...cleared(place), run })}
    />
  );
  if (part !== "changes") {
    return (
      <RunPage key={part} run={part === "before" ? before : after} {...{ version, place, go }}>
        {choice}
      </RunPage>
    );
  }
  const jobs = [...new Set(runs.map(({ job }) => shortCommand(job)).filter(Boolean))];
  return (
    <>
      <Header
        title={`${before.file} → ${after.file}`}
        subtitle={jobs.join(" → ")}
        facts={comparedFacts(runs)}
        go={go}
      >
        {choice}
      </Header>
      <Warnings runs={runs} />
      <main>
        <Findings findings={findingsOf(diff)} {...{ evidenceOf, place, go }} />
        {diff.bands && hasHeap(before) && hasHeap(after) ? (
          <HeapDiff runs={[before, after]} changes={diff.bands} place={place} go={go} />
        ) : (
          diff.costs && <CostDiff runs={runs} changes={diff.costs} place={place} go={go} />
        )}
      </main>
    </>
  );
}
