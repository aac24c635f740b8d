// From times to the censuses that the page holds.
import type { Numbers } from "../data/schema";

/** Columns from `first` up to, but not including, `end`. */
export interface Span {
  first: number;
  end: number;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function largest(values: Iterable<number>): number {
  let most = 0;
  for (const value of values) most = Math.max(most, value);
  return most;
}

export function spanOf(times: Numbers, from = -Infinity, to = Infinity): Span {
  const first = times.filter((time) => time < from).length;
  return { first, end: Math.max(first, times.filter((time) => time <= to).length) };
}

export function nearest(times: Numbers, time: number): number {
  let best = 0;
  times.forEach((candidate, column) => {
    if (Math.abs(candidate - time) < Math.abs((times[best] ?? 0) - time)) best = column;
  });
  return best;
}

/** The columns nearest to a time: more than one where a clock stood still. */
export function columnsAt(times: Numbers, time: number): Span {
  const found = times[nearest(times, time)];
  return spanOf(times, found, found);
}

/** The first column with the highest value. */
export function highest(values: Numbers, { first, end }: Span): number {
  let best = first;
  for (let column = first; column < end; column++) {
    if ((values[column] ?? 0) > (values[best] ?? 0)) best = column;
  }
  return best;
}

/** The sum of values times weights: with a heap's weights, byte-seconds. */
export function weighted(values: Numbers, weights: Numbers, { first, end }: Span): number {
  let total = 0;
  for (let column = first; column < end; column++) {
    total += (values[column] ?? 0) * (weights[column] ?? 0);
  }
  return total;
}

/** The weights that give the slope of a least-squares line, with each column at its own weight. */
export function slopeWeights(times: Numbers, weights: Numbers, span: Span): Numbers {
  const mean = weighted(times, weights, span) / sum(weights.subarray(span.first, span.end));
  const squares = times.map((time) => (time - mean) ** 2);
  const spread = span.end > span.first + 1 ? weighted(squares, weights, span) : 0;
  return times.map((time, at) => (spread > 0 ? ((weights[at] ?? 0) * (time - mean)) / spread : 0));
}
