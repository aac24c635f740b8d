// How busy the capabilities were over time: all together, then one by one.
import { useMemo } from "preact/hooks";
import { Legend } from "../chart/legend";
import { MARGIN, type Drawing } from "../chart/plot";
import { picking, RangeNarrowings, rangeOf, type Range } from "../chart/range";
import { TimeChart } from "../chart/time_chart";
import type { Capability, Numbers, Parallel, Run } from "../data/schema";
import { sum } from "../select/columns";
import type { Navigation } from "../select/place";
import { showCount, showDuration } from "../widgets/format";
import { bandColour, css } from "../widgets/palette";

export const RUNNING = bandColour(2);
export const COLLECTING = bandColour(3);
const FULL = 1000;

function steps(shares: Numbers): string {
  return `M0,${FULL}${Array.from(shares, (share) => `V${FULL - share}h1`).join("")}V${FULL}`;
}

function Strip({
  capability,
  whole,
  range,
}: {
  capability: Capability;
  whole: Range;
  range: Range;
}) {
  const { runningShare, collectingShare } = capability;
  const scale = runningShare.length / (whole.to - whole.from || 1);
  const busy = runningShare.map((share, bucket) => share + (collectingShare[bucket] ?? 0));
  const box = [(range.from - whole.from) * scale, 0, (range.to - range.from) * scale, FULL];
  return (
    <div
      class="strip"
      style={{ gridTemplateColumns: `${MARGIN.left}px 1fr`, marginRight: MARGIN.right }}
    >
      <span>cap {capability.number}</span>
      <svg viewBox={box.join(" ")} preserveAspectRatio="none" aria-hidden="true">
        <path d={steps(busy)} style={{ fill: css(COLLECTING) }} />
        <path d={steps(runningShare)} style={{ fill: css(RUNNING) }} />
      </svg>
    </div>
  );
}

function drawingOf(parallel: Parallel, range: Range): Drawing {
  const { capabilities, from, to } = parallel;
  const buckets = capabilities[0]?.runningShare ?? new Float64Array();
  const total = (field: "runningShare" | "collectingShare") =>
    buckets.map((_, bucket) => sum(capabilities.map((each) => each[field][bucket] ?? 0)) / FULL);
  return {
    times: buckets.map((_, bucket) => from + ((to - from) * (bucket + 0.5)) / buckets.length),
    curves: [
      { name: "Running the program", colour: RUNNING, values: total("runningShare") },
      { name: "Collecting garbage", colour: COLLECTING, values: total("collectingShare") },
    ].filter(({ values }) => values.some(Boolean)),
    gauges: [],
    form: "stacked",
    ...range,
    top: capabilities.length,
    show: (count) => String(+count.toFixed(2)),
  };
}

export function Activity({
  run,
  parallel,
  place,
  go,
}: Navigation & { run: Run; parallel: Parallel }) {
  const range = rangeOf(parallel, place);
  const drawing = useMemo(() => drawingOf(parallel, range), [parallel, range.from, range.to]);
  const { busy, capabilities, collections, longestPause } = parallel;
  return (
    <section class="card figure" aria-label="Activity">
      <div class="toolbar">
        <h2>
          {busy.toFixed(2)} of {showCount(capabilities.length, "capability", "capabilities")} busy
        </h2>
        <RangeNarrowings whole={parallel} place={{ ...place, at: undefined }} go={go} />
        <span class="hint spacer">
          {collections > 0 &&
            `${showCount(collections, "collection")}, the longest ${showDuration(longestPause)}`}
        </span>
        <Legend drawing={drawing} />
      </div>
      <TimeChart
        label="Busy capabilities over time"
        drawing={drawing}
        markers={run.markers}
        picking={{ onRange: picking(parallel, drawing.times, { place, go }).onRange }}
      />
      {capabilities.length > 1 && (
        <div class="strips">
          {capabilities.map((capability) => (
            <Strip key={capability.number} capability={capability} whole={parallel} range={range} />
          ))}
        </div>
      )}
    </section>
  );
}
