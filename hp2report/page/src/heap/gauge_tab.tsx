// For a log without a heap profile, whose collections still tell the heap's size.
import { useMemo } from "preact/hooks";
import { Legend } from "../chart/legend";
import type { Drawing } from "../chart/plot";
import { picking, RangeNarrowings, rangeOf } from "../chart/range";
import { TimeChart } from "../chart/time_chart";
import type { Gauge, Run } from "../data/schema";
import type { Navigation } from "../select/place";
import { gaugesOf } from "./curves";

export function GaugeTab({ run, gauge, place, go }: Navigation & { run: Run; gauge: Gauge }) {
  const { from, to } = rangeOf(run, place);
  const drawing = useMemo(
    (): Drawing => ({
      times: new Float64Array(),
      curves: [],
      gauges: gaugesOf(run),
      form: "lines",
      from,
      to,
    }),
    [run, from, to],
  );
  return (
    <section class="card figure" aria-label="Heap size over time">
      <div class="toolbar">
        <h2>Heap size</h2>
        <RangeNarrowings whole={run} place={place} go={go} />
        <span class="hint spacer">Drag to zoom</span>
      </div>
      <TimeChart
        label="The heap's size over time"
        drawing={drawing}
        markers={run.markers}
        picking={{ onRange: picking(run, gauge.times, { place, go }).onRange }}
      />
      <Legend drawing={drawing} />
    </section>
  );
}
