// The page of one run.
import type { ComponentChildren } from "preact";
import type { Finding, Run } from "../data/schema";
import { GaugeTab } from "../heap/gauge_tab";
import { HeapTab } from "../heap/heap_tab";
import { ParallelTab } from "../parallel/parallel_tab";
import type { Navigation, Place } from "../select/place";
import { StacksTab } from "../stacks/stacks_tab";
import { Choice } from "../widgets/controls";
import { shortCommand } from "../widgets/format";
import { About } from "./about";
import { Findings } from "./findings";
import { factsOf, Header, Warnings } from "./header";

interface Props extends Navigation {
  run: Run;
  version: string;
  /** More for the header. */
  children?: ComponentChildren;
}

interface Tab {
  key: string;
  title: string;
  content: ComponentChildren;
}

/** The first is the one that the page opens on. */
function tabsOf({ run, version, place, go }: Props): Tab[] {
  const { heap, stacks, parallel, gauges } = run;
  const shared = { run, place, go };
  const tabs = [
    heap && { key: "heap", title: "Heap", content: <HeapTab {...shared} heap={heap} /> },
    stacks && {
      key: "stacks",
      title: "Flame graph",
      content: <StacksTab {...shared} stacks={stacks} />,
    },
    !heap &&
      gauges[0] && {
        key: "heap",
        title: "Heap size",
        content: <GaugeTab {...shared} gauge={gauges[0]} />,
      },
    { key: "about", title: "About", content: <About run={run} version={version} /> },
  ].filter((tab) => !!tab);
  if (!parallel) return tabs;
  const content = <ParallelTab {...shared} parallel={parallel} />;
  const leads = !heap && !stacks && (parallel.capabilities.length > 1 || !gauges[0]);
  tabs.splice(leads ? 0 : -1, 0, { key: "activity", title: "Activity", content });
  return tabs;
}

function evidenceOf(run: Run, { kind, bands, time }: Finding): Place | undefined {
  if (kind === "time") return run.stacks && { tab: "stacks", metric: "time" };
  if (kind === "parallel") return run.parallel && { tab: "activity" };
  if (kind === "memory") return run.gauges.length > 0 ? { tab: "heap", gauges: true } : undefined;
  if (!run.heap) return undefined;
  const by = run.heap.culprits === run.heap.views[0].name ? undefined : run.heap.culprits;
  if (kind === "peak") return { by, at: time ?? run.heap.views[0].analysis.peakTime };
  if (bands.length === 0) return kind === "waste" ? { by: "biography" } : undefined;
  const sort = kind === "waste" ? "waste" : kind === "leak" ? "trend" : undefined;
  return { by, pins: bands, solo: true, band: bands[0], sort };
}

export function RunPage(props: Props) {
  const { run, place, go, children } = props;
  const tabs = tabsOf(props);
  const tab = tabs.find(({ key }) => key === place.tab) ?? tabs[0];
  const open = (key: string) =>
    go({
      tab: key,
      band: undefined,
      sort: undefined,
      reverse: undefined,
      find: undefined,
      finding: undefined,
    });
  const subtitle = [run.job && run.file, run.runtime, run.filters, run.date]
    .filter(Boolean)
    .join("  ·  ");
  return (
    <>
      <Header
        title={shortCommand(run.job) || run.file}
        subtitle={subtitle}
        facts={factsOf(run)}
        go={go}
      >
        {children}
        <Choice
          class="tabs"
          label="Show"
          options={tabs.map(({ key, title }) => [key, title] as const)}
          chosen={tab?.key ?? ""}
          onChoose={open}
        />
      </Header>
      <Warnings runs={[run]} />
      <main data-tab={tab?.key}>
        <Findings
          findings={run.findings}
          evidenceOf={(finding) => evidenceOf(run, finding)}
          place={place}
          go={go}
        />
        {tab?.content}
      </main>
    </>
  );
}
