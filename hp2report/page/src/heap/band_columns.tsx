// The columns of the table of bands.
import type { Ranking } from "../select/ranking";
import { Figure, Location, Name, Sparkline } from "../widgets/cells";
import { showBytes, showChange, showError, showShare } from "../widgets/format";
import { css } from "../widgets/palette";
import type { Column } from "../widgets/table";
import { sharesOf, StateBar } from "./states";

/** A line that moves a band by less than this share of its peak over the range is level. */
const LEVEL = 0.05;

export interface Charted {
  colours: Map<number, string>;
  pins: number[];
  togglePin: (band: number) => void;
}

function Pin({ band, charted }: { band: number; charted: Charted }) {
  const pinned = charted.pins.includes(band);
  const colour = charted.colours.get(band);
  return (
    <button
      class={colour ? "pin charted" : "pin"}
      tabIndex={-1}
      aria-pressed={pinned}
      aria-label="Keep on the chart"
      title={pinned ? "Stop keeping it on the chart" : "Keep it on the chart"}
      style={colour && { "--colour": css(colour) }}
      onClick={(event) => {
        event.stopPropagation();
        charted.togglePin(band);
      }}
    />
  );
}

export function showTrend({ grouping, focus, trend, peak }: Ranking, band: number): string {
  const { times } = grouping.heap;
  const length = (times[focus.span.end - 1] ?? 0) - (times[focus.span.first] ?? 0);
  const slope = trend[band] ?? 0;
  const leaks = !focus.zoomed && grouping.analysis?.leaks.includes(band);
  return leaks || Math.abs(slope) * length > LEVEL * (peak[band] ?? 0)
    ? `${showChange(slope)}/s`
    : "level";
}

function Trend({ ranking, band }: { ranking: Ranking; band: number }) {
  const text = showTrend(ranking, band);
  return (
    <Figure value={ranking.trend[band] ?? 0} class={text === "level" ? "muted" : undefined}>
      {text}
    </Figure>
  );
}

function bytesColumn(bytesOf: (band: number) => number) {
  return {
    width: 86,
    numeric: true,
    sortBy: bytesOf,
    cell: (band: number) => <Figure value={bytesOf(band)}>{showBytes(bytesOf(band))}</Figure>,
  };
}

/** `charted` is called only to draw a cell, since the chart follows the order of the rows. */
export function bandColumns(ranking: Ranking, title: string, charted: () => Charted): Column[] {
  const { heap, view, bytes } = ranking.grouping;
  const { span, instant } = ranking.focus;
  const leaks = new Set(ranking.grouping.analysis?.leaks);
  const atColumn = (band: number) => ranking.atColumn[band] ?? 0;
  const total = ranking.totals[ranking.column];
  const columns: (Column | false)[] = [
    { key: "pin", title: "", width: 34, cell: (band) => <Pin band={band} charted={charted()} /> },
    {
      key: "name",
      title,
      sortBy: (band) => view.names[band] ?? "",
      cell: (band) => (
        <Name name={view.names[band] ?? ""} detail={view.details[band]}>
          {leaks.has(band) && <span class="badge leak">Leak</span>}
        </Name>
      ),
    },
    view.locations.some(Boolean) && {
      key: "location",
      title: "Where",
      width: 170,
      expendable: 3,
      sortBy: (band) => view.locations[band] ?? "",
      cell: (band) => <Location location={view.locations[band]} />,
    },
    {
      key: "spark",
      title: "Over time",
      width: 116,
      grows: true,
      expendable: 2,
      cell: (band) => (
        <Sparkline
          lines={[
            {
              times: heap.times.subarray(span.first, span.end),
              values: bytes.row(band).subarray(span.first, span.end),
              colour: charted().colours.get(band) ?? "--muted",
            },
          ]}
        />
      ),
    },
    {
      key: "peak",
      title: "Own peak",
      hint: "The most that this band held at any census in the range",
      expendable: instant === undefined ? undefined : 5,
      ...bytesColumn((band) => ranking.peak[band] ?? 0),
    },
    {
      key: "at",
      title: instant === undefined ? "At the peak" : "At the instant",
      hint: "What it held then, and its share of the heap",
      expendable: instant === undefined ? 5 : undefined,
      ...bytesColumn(atColumn),
      width: 136,
      cell: (band) => (
        <>
          <Figure value={atColumn(band)}>{showBytes(atColumn(band))}</Figure>
          <span class="share">{showShare(atColumn(band), total)}</span>
        </>
      ),
    },
    heap.sampled && {
      key: "error",
      title: "Error",
      hint: "The heap was sampled: this is the standard error of the figure to the left",
      width: 90,
      numeric: true,
      expendable: instant === undefined ? 5 : 2,
      cell: (band) => (
        <Figure class="muted" value={ranking.error[band] ?? 0}>
          {showError(ranking.error[band])}
        </Figure>
      ),
    },
    {
      key: "mean",
      title: "Average",
      hint: "Its byte-seconds over the length of the range",
      expendable: 6,
      ...bytesColumn((band) => ranking.mean(band)),
    },
    {
      key: "trend",
      title: "Trend",
      hint: "The slope of a line fitted over the range",
      width: 108,
      numeric: true,
      expendable: 4,
      sortBy: (band) => ranking.trend[band] ?? 0,
      cell: (band) => <Trend ranking={ranking} band={band} />,
    },
    heap.biography && {
      key: "waste",
      title: view.layer === 0 ? "Waste" : "Unused or idle",
      hint: "How its bytes divide among the states. Sorts by the amount wasted",
      width: 196,
      widthOnAPhone: 90,
      expendable: 1,
      sortBy: (band) => ranking.waste(band),
      cell: (band) => <StateBar shares={sharesOf(ranking.areas, [band])} view={view} />,
    },
  ];
  return columns.filter((column) => column !== false);
}
