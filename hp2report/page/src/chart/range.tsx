// The range of time and the instant, as part of the place.
import type { Numbers } from "../data/schema";
import { spanOf } from "../select/columns";
import type { Navigation, Place } from "../select/place";
import { Narrowing } from "../widgets/controls";
import { showMoment } from "../widgets/format";
import type { Picking } from "./time_chart";

export interface Range {
  from: number;
  to: number;
}

/** The chosen part of `whole`, which always has some length. */
export function rangeOf(whole: Range, place: Place): Range {
  const from = Math.max(whole.from, place.from ?? -Infinity);
  const to = Math.min(whole.to, place.to ?? Infinity);
  if (from < to) return { from, to };
  return { from: whole.from, to: whole.to > whole.from ? whole.to : whole.from + 1 };
}

/** A range grows until it holds two of `times`, so that there is always something to draw. */
export function picking(whole: Range, times: Numbers, { place, go }: Navigation): Picking {
  return {
    onRange(from = whole.from, to = whole.to) {
      const decimals = Math.min(9, Math.max(0, Math.ceil(3 - Math.log10(to - from))));
      [from, to] = [+from.toFixed(decimals), +to.toFixed(decimals)];
      const { first, end } = spanOf(times, from, to);
      if (end - first < 2) {
        from = Math.min(from, times[first - 1] ?? whole.from);
        to = Math.max(to, times[end] ?? whole.to);
      }
      const all = from <= whole.from && to >= whole.to;
      go({
        from: all ? undefined : Math.max(from, whole.from),
        to: all ? undefined : Math.min(to, whole.to),
        at: undefined,
      });
    },
    onInstant: (at) => go({ at }, place.at === undefined ? undefined : "replace"),
  };
}

export function RangeNarrowings({ whole, place, go }: Navigation & { whole: Range }) {
  const { from, to } = rangeOf(whole, place);
  return (
    <>
      {(place.from ?? place.to) !== undefined && (
        <Narrowing onUndo={() => go({ from: undefined, to: undefined })}>
          {showMoment(from, to - from)} to {showMoment(to, to - from)}
        </Narrowing>
      )}
      {place.at !== undefined && (
        <Narrowing onUndo={() => go({ at: undefined })}>
          At {showMoment(place.at, to - from)}
        </Narrowing>
      )}
    </>
  );
}
