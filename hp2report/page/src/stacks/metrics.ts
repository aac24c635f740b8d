// What a flame graph can be weighed by.
import { WASTE, type Numbers, type Run, type State } from "../data/schema";
import { weighted } from "../select/columns";
import type { Ranking } from "../select/ranking";
import { showBytes, showByteSeconds, showCount, showDuration, showMoment } from "../widgets/format";

export interface Metric {
  key: "live" | "waste" | "time" | "allocation";
  title: string;
  /** Finishes "Width is". */
  meaning: string;
  show: (amount: number) => string;
  /** Each stack's own amount. */
  weigh: () => Numbers;
  /** The same, state by state. */
  weighStates?: () => [State, Numbers][];
}

/** Sums an amount for each series of the heap into its stack. */
function byStack(
  count: number,
  ranking: Ranking,
  states: readonly State[],
  over: "range" | "column",
) {
  const { grouping, focus, column } = ranking;
  const own = new Float64Array(count);
  grouping.forEachPart((_, series, state, plane) => {
    if (!states.includes(state)) return;
    const stack = Math.max(0, grouping.layer.stackOf?.[series] ?? 0);
    const amount =
      over === "column"
        ? plane.at(series, column)
        : weighted(plane.row(series), grouping.heap.weights, focus.span);
    own[stack] = (own[stack] ?? 0) + amount;
  });
  return own;
}

function heapMetrics(run: Run, count: number, ranking: Ranking): Metric[] {
  const { heap, states } = ranking.grouping;
  const { instant, zoomed } = ranking.focus;
  const moment = showMoment(heap.times[ranking.column] ?? 0, run.to - run.from);
  const live: Metric = {
    key: "live",
    title: "Live",
    meaning: `live bytes at ${instant === undefined ? `the peak, ${moment}` : moment}`,
    show: showBytes,
    weigh: () => byStack(count, ranking, states, "column"),
  };
  const over = instant === undefined ? "range" : "column";
  const waste: Metric = {
    key: "waste",
    title: "Waste",
    meaning:
      over === "range"
        ? `wasted byte-seconds over the ${zoomed ? "range" : "run"}`
        : `wasted bytes at ${moment}`,
    show: over === "range" ? showByteSeconds : showBytes,
    weigh: () => byStack(count, ranking, WASTE, over),
    weighStates: () => WASTE.map((state) => [state, byStack(count, ranking, [state], over)]),
  };
  return heap.biography ? [live, waste] : [live];
}

function allocation(weigh: () => Numbers): Metric {
  const meaning = "bytes allocated in the whole run";
  return { key: "allocation", title: "Allocation", meaning, show: showBytes, weigh };
}

export function timeMetrics({ time }: Run): Metric[] {
  if (!time) return [];
  const timed = time.seconds > 0 && time.ticks > 0;
  const ticks: Metric = {
    key: "time",
    title: "Time",
    meaning: "time",
    show: timed ? showDuration : (amount) => showCount(amount, "tick"),
    weigh: () => time.stacks.ticks.map((own) => (timed ? (own * time.seconds) / time.ticks : own)),
  };
  return [
    ...(time.stacks.ticks.some(Boolean) ? [ticks] : []),
    ...(time.stacks.allocated.some(Boolean) ? [allocation(() => time.stacks.allocated)] : []),
  ];
}

/** `ranking` is of a view of the heap's cells, if they have stacks. */
export function metricsOf(run: Run, ranking?: Ranking): Metric[] {
  const count = run.stacks?.parent.length ?? 0;
  const metrics = [...(ranking ? heapMetrics(run, count, ranking) : []), ...timeMetrics(run)];
  const { allocated, stackOf } = ranking?.grouping.layer ?? {};
  if (!allocated || metrics.some(({ key }) => key === "allocation")) return metrics;
  const fromCells = () => {
    const own = new Float64Array(count);
    allocated.forEach((bytes, series) => {
      if ((ranking?.grouping.view.bandOf[series] ?? -1) < 0) return;
      const stack = Math.max(0, stackOf?.[series] ?? 0);
      own[stack] = (own[stack] ?? 0) + bytes;
    });
    return own;
  };
  return [...metrics, allocation(fromCells)];
}
