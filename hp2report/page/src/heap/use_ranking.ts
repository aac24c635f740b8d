import { useMemo } from "preact/hooks";
import type { Heap } from "../data/schema";
import { chosenStates, chosenView, Grouping } from "../select/grouping";
import type { Place } from "../select/place";
import { focusOf, Ranking } from "../select/ranking";

export function useGrouping(heap: Heap, { by, only }: Place): Grouping {
  return useMemo(
    () => new Grouping(heap, chosenView(heap, by), chosenStates(heap, only)),
    [heap, by, only],
  );
}

export function useRanking(grouping: Grouping, { from, to, at, find }: Place): Ranking {
  return useMemo(
    () => new Ranking(grouping, focusOf(grouping.heap.times, { from, to, at }), find),
    [grouping, from, to, at, find],
  );
}
