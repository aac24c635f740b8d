// The heap over time, with its controls and legend.
import { useMemo } from "preact/hooks";
import { Legend } from "../chart/legend";
import { totalAt, type Curve, type Drawing } from "../chart/plot";
import { picking, RangeNarrowings, rangeOf } from "../chart/range";
import { TimeChart } from "../chart/time_chart";
import type { Heap, Run } from "../data/schema";
import { highest } from "../select/columns";
import type { Navigation } from "../select/place";
import type { Ranking } from "../select/ranking";
import { Choice, Narrowing } from "../widgets/controls";
import { showBytes, showCount, showMoment } from "../widgets/format";
import { gaugesOf } from "./curves";

const FORMS = [
  ["stacked", "Stacked"],
  ["share", "Share"],
  ["lines", "Lines"],
] as const;

export const viewTitle = (name: string) => (name === "label" ? "band" : name.replace("-", " "));

function ViewChoice({ heap, chosen, go }: { heap: Heap; chosen: string; go: Navigation["go"] }) {
  if (heap.views.length === 1) return <h2>Heap by {viewTitle(chosen)}</h2>;
  const choose = (by: string) =>
    go({
      by,
      pins: undefined,
      solo: undefined,
      band: undefined,
      other: undefined,
      finding: undefined,
    });
  return (
    <label class="title">
      Heap by
      <select value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
        {heap.views.map(({ name }) => (
          <option key={name} value={name}>
            {viewTitle(name)}
          </option>
        ))}
      </select>
    </label>
  );
}

interface Props extends Navigation {
  run: Run;
  ranking: Ranking;
  curves: Curve[];
  /** The bands that are shown alone, if any are. */
  alone: number[];
  onOpenOther: () => void;
}

export function HeapFigure({ run, ranking, curves, alone, onOpenOther, place, go }: Props) {
  const { heap, view } = ranking.grouping;
  const form = FORMS.find(([key]) => key === place.form)?.[0] ?? "stacked";
  const { from, to } = rangeOf(run, ranking.focus.zoomed ? place : {});
  const withGauges = !!place.gauges && form !== "share";
  const partial = alone.length > 0 || !!place.other;
  const top = partial ? undefined : heap.chart.yAxis;
  const drawing = useMemo(
    (): Drawing => ({
      times: heap.times,
      curves,
      gauges: withGauges ? gaugesOf(run) : [],
      form,
      from,
      to,
      top,
    }),
    [run, heap, curves, withGauges, form, from, to, top],
  );

  const totals = partial ? heap.times.map((_, column) => totalAt(drawing, column)) : ranking.totals;
  const column = partial ? highest(totals, ranking.focus.span) : ranking.peakColumn;
  const moment = showMoment(heap.times[column] ?? 0, to - from);
  const peak = { column, text: `Peak ${showBytes(totals[column] ?? 0)} at ${moment}` };

  const actionOf = ({ band, name, colour }: Curve) => {
    if (band !== undefined) return { title: name, run: () => go({ band }) };
    return colour === "--other" ? { title: "Open OTHER", run: onOpenOther } : undefined;
  };
  return (
    <section class="card figure" aria-label="Heap over time">
      <div class="toolbar">
        <ViewChoice heap={heap} chosen={view.name} go={go} />
        <RangeNarrowings whole={run} place={place} go={go} />
        {!!place.other && (
          <Narrowing onUndo={() => go({ other: undefined })}>
            Inside OTHER: without the first {showCount(place.other)}
          </Narrowing>
        )}
        {alone.length > 0 && (
          <Narrowing onUndo={() => go({ solo: undefined, pins: undefined, finding: undefined })}>
            Only {alone.length === 1 ? view.names[alone[0] ?? 0] : showCount(alone.length, "band")}
          </Narrowing>
        )}
        <span class="hint spacer">Drag to zoom, click for an instant</span>
        {!!place.pins && !place.solo && (
          <button onClick={() => go({ solo: true })}>Pinned only</button>
        )}
        {run.gauges.length > 0 && (
          <button
            aria-pressed={withGauges}
            disabled={form === "share"}
            title={run.gauges.map(({ name }) => name).join(", ")}
            onClick={() => go({ gauges: !place.gauges })}
          >
            {run.gauges[0]?.name}
          </button>
        )}
        <Choice
          label="Form"
          options={FORMS}
          chosen={form}
          onChoose={(chosen) => go({ form: chosen })}
        />
      </div>
      <TimeChart
        label={`The heap over time. ${peak.text}. Arrow keys pick an instant; plus and minus zoom.`}
        drawing={drawing}
        markers={run.markers}
        peak={curves.length > 0 ? peak : undefined}
        instant={ranking.focus.instant}
        picking={picking(run, heap.times, { place, go })}
      />
      <Legend drawing={drawing} actionOf={actionOf} />
    </section>
  );
}
