// The flame graph with its controls, over the cost centres of a time profile.
import { useMemo } from "preact/hooks";
import { RangeNarrowings } from "../chart/range";
import type { Heap, Run, Stacks } from "../data/schema";
import { Accuracy } from "../heap/accuracy";
import { StateFilter } from "../heap/states";
import { useGrouping, useRanking } from "../heap/use_ranking";
import type { Navigation } from "../select/place";
import type { Ranking } from "../select/ranking";
import { indices, matching } from "../select/rows";
import { Choice, Narrowing, Search } from "../widgets/controls";
import { stateColour } from "../widgets/palette";
import { Flame } from "./flame";
import { HotSpots } from "./hot_spots";
import { metricsOf, type Metric } from "./metrics";
import { inherited, Tree } from "./tree";

interface Props extends Navigation {
  run: Run;
  stacks: Stacks;
}

/** Colours each frame by the state in which most of its waste lies. */
function colouring(stacks: Stacks, metric: Metric) {
  const states = metric
    .weighStates?.()
    .map(([state, own]) => ({ state, all: inherited(stacks, own) }));
  if (!states) return undefined;
  return (stack: number) =>
    stateColour(states.reduce((a, b) => ((b.all[stack] ?? 0) > (a.all[stack] ?? 0) ? b : a)).state);
}

function Weighed({ run, stacks, ranking, place, go }: Props & { ranking?: Ranking }) {
  const metrics = useMemo(() => metricsOf(run, ranking), [run, ranking]);
  const metric = metrics.find(({ key }) => key === place.metric) ?? metrics[0];
  const tree = useMemo(() => metric && new Tree(stacks, metric.weigh()), [stacks, metric]);
  const colourOf = useMemo(() => metric && colouring(stacks, metric), [stacks, metric]);
  const chosenCentre = place.band === undefined ? undefined : run.time?.hotSpots.centre[place.band];
  const marked = useMemo(() => {
    const { names, modules, locations } = stacks.centres;
    if (chosenCentre !== undefined) return new Set([chosenCentre]);
    return place.find
      ? new Set(matching(indices(names.length), place.find, [names, modules, locations]))
      : undefined;
  }, [stacks, place.find, chosenCentre]);
  if (!metric || !tree) return <p class="card figure empty">No stack has any cost.</p>;

  const root = tree.total(place.frame ?? 0) > 0 ? (place.frame ?? 0) : 0;
  const ofHeap = metric.key === "live" || metric.key === "waste" ? ranking : undefined;
  return (
    <>
      <section class="card figure" aria-label="Stacks">
        <div class="toolbar">
          <Choice
            label="Weigh by"
            options={metrics.map(({ key, title }) => [key, title] as const)}
            chosen={metric.key}
            onChoose={(key) => go({ metric: key })}
          />
          {ofHeap && <RangeNarrowings whole={run} place={place} go={go} />}
          {root > 0 && (
            <Narrowing onUndo={() => go({ frame: undefined })}>
              Under {stacks.centres.names[stacks.centre[root] ?? 0]}
            </Narrowing>
          )}
          <span class="hint spacer">Width is {metric.meaning}. Click to zoom.</span>
          <Search place={place} go={go} what="stacks" />
        </div>
        {ofHeap?.grouping.heap.biography && (
          <div class="toolbar">
            <StateFilter
              heap={ofHeap.grouping.heap}
              view={ofHeap.grouping.view}
              chosen={ofHeap.grouping.states}
              go={go}
            />
          </div>
        )}
        <Flame
          {...{ tree, root, colourOf }}
          show={metric.show}
          isMarked={marked && ((centre) => marked.has(centre))}
          onZoom={(frame) => go({ frame: frame || undefined })}
        />
        {ofHeap && <Accuracy heap={ofHeap.grouping.heap} />}
      </section>
      {run.time && (
        <HotSpots
          {...{ stacks, place, go }}
          time={run.time}
          usual={metric.key === "allocation" ? "allocation" : "time"}
        />
      )}
    </>
  );
}

function WithHeap(props: Props & { heap: Heap }) {
  const { only, from, to, at } = props.place;
  const by = props.heap.views.find(({ layer }) => layer === 0)?.name;
  const ranking = useRanking(useGrouping(props.heap, { by, only }), { from, to, at });
  return <Weighed {...props} ranking={ranking} />;
}

export function StacksTab(props: Props) {
  const { heap } = props.run;
  return heap?.layers[0]?.stackOf ? <WithHeap {...props} heap={heap} /> : <Weighed {...props} />;
}
