// The figures of each band within a range of time, or at an instant.
import { WASTE, type Numbers, type State } from "../data/schema";
import {
  columnsAt,
  highest,
  nearest,
  slopeWeights,
  spanOf,
  sum,
  weighted,
  type Span,
} from "./columns";
import type { Grouping } from "./grouping";
import type { Place } from "./place";
import { indices, matching } from "./rows";

export type Areas = Partial<Record<State, Numbers>>;

/** The part of the run that the reader is looking at. */
export interface Focus {
  span: Span;
  /** The column of the instant, if one is chosen. */
  instant?: number;
  zoomed: boolean;
}

export function focusOf(times: Numbers, { from, to, at }: Place): Focus {
  const range = spanOf(times, from, to);
  const zoomed = (from ?? to) !== undefined && range.first < range.end;
  const span = zoomed ? range : spanOf(times);
  const column = at === undefined ? -1 : nearest(times, at);
  return { span, zoomed, instant: span.first <= column && column < span.end ? column : undefined };
}

export class Ranking {
  /** The bands that match the search and hold bytes in the range. */
  readonly bands: number[];
  readonly totals: Numbers;
  readonly peakColumn: number;
  /** The instant, or else the peak. */
  readonly column: number;
  /** Whether every figure is from hp2report's own analysis. */
  readonly analysed: boolean;

  readonly peak: Numbers;
  readonly atColumn: Numbers;
  readonly error: Numbers;
  readonly byteSeconds: Numbers;
  readonly trend: Numbers;
  /** Byte-seconds in each state, or bytes at an instant. */
  readonly areas: Areas;
  private readonly seconds: number;

  constructor(
    readonly grouping: Grouping,
    readonly focus: Focus,
    find?: string,
  ) {
    const { heap, view, bytes, analysis } = grouping;
    const { span, instant, zoomed } = focus;
    const given = zoomed ? undefined : analysis?.figures;

    this.peak = given?.peak ?? this.each((band) => this.peakOf(band));
    const present = indices(bytes.rows).filter((band) => (this.peak[band] ?? 0) > 0);
    this.bands = matching(present, find, [view.names, view.locations, view.details]);
    this.totals = bytes.sumOf(this.bands);
    const whole = zoomed || find ? undefined : analysis;
    this.peakColumn = highest(this.totals, whole ? columnsAt(heap.times, whole.peakTime) : span);
    if (whole) this.totals[this.peakColumn] = whole.peakBytes;
    this.column = instant ?? this.peakColumn;

    const givenColumn = instant === undefined ? whole?.figures : undefined;
    this.atColumn = givenColumn?.atPeak ?? this.each((band) => bytes.at(band, this.column));
    this.error = givenColumn?.error ?? grouping.errorsAt(() => this.column);
    this.byteSeconds =
      given?.byteSeconds ?? this.each((band) => weighted(bytes.row(band), heap.weights, span));
    this.seconds = sum(heap.weights.subarray(span.first, span.end));
    this.trend = given?.trend ?? this.trends();
    this.areas = (instant === undefined ? given?.areas : undefined) ?? this.stateAreas();
    this.analysed = givenColumn !== undefined;
  }

  waste(band: number): number {
    return sum(WASTE.map((state) => this.areas[state]?.[band] ?? 0));
  }

  /** Its bytes over the range, on average. */
  mean(band: number): number {
    return (this.seconds > 0 ? (this.byteSeconds[band] ?? 0) / this.seconds : this.peak[band]) ?? 0;
  }

  private each(figure: (band: number) => number): Numbers {
    const figures = new Float64Array(this.grouping.bytes.rows);
    for (let band = 0; band < figures.length; band++) figures[band] = figure(band);
    return figures;
  }

  /** A spike at a census that was not kept still counts, if hp2report saw it. */
  private peakOf(band: number): number {
    const { heap, bytes, analysis } = this.grouping;
    const { first, end } = this.focus.span;
    const time = analysis?.figures.peakTime[band] ?? -1;
    const inside = (heap.times[first] ?? 0) <= time && time <= (heap.times[end - 1] ?? 0);
    if (inside) return analysis?.figures.peak[band] ?? 0;
    return bytes.at(band, highest(bytes.row(band), this.focus.span));
  }

  private trends(): Numbers {
    const { heap, bytes } = this.grouping;
    const { first, end } = this.focus.span;
    const { steadyFrom, steadyTo } = heap.views[0].analysis;
    const steady = spanOf(heap.times, steadyFrom, steadyTo);
    const within = { first: Math.max(first, steady.first), end: Math.min(end, steady.end) };
    const span = within.end > within.first + 1 ? within : { first, end };
    const weights = slopeWeights(heap.times, heap.weights, span);
    return this.each((band) => weighted(bytes.row(band), weights, span));
  }

  private stateAreas(): Areas {
    const { heap, bytes } = this.grouping;
    const { span, instant } = this.focus;
    const areas: Areas = {};
    if (!heap.biography) return areas;
    this.grouping.forEachPart((band, series, state, plane) => {
      const sums = (areas[state] ??= new Float64Array(bytes.rows));
      const part =
        instant === undefined
          ? weighted(plane.row(series), heap.weights, span)
          : plane.at(series, instant);
      sums[band] = (sums[band] ?? 0) + part;
    });
    return areas;
  }
}
