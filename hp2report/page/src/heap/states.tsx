// The four states of a biography, explained wherever they are shown.
import { STATES, WASTE, type Heap, type State, type View } from "../data/schema";
import { sum } from "../select/columns";
import type { Go } from "../select/place";
import type { Areas } from "../select/ranking";
import { Bar, Figure } from "../widgets/cells";
import { Swatch } from "../widgets/controls";
import { capitalised, showShare } from "../widgets/format";
import { stateColour } from "../widgets/palette";

export interface Meaning {
  name: string;
  brief: string;
  full: string;
}

const MEANINGS: Record<State, Meaning> = {
  lag: {
    name: "lag",
    brief: "built too early",
    full: "Built, with its first use still to come. Build it later.",
  },
  use: { name: "use", brief: "needed", full: "Between its first use and its last." },
  drag: {
    name: "drag",
    brief: "kept too long",
    full: "Past its last use, but still held. Release it sooner.",
  },
  void: { name: "void", brief: "never used", full: "Never used at all. Do not build it." },
  inherent: {
    name: "inherent",
    brief: "use not seen",
    full: "Its use cannot be seen, so it counts as needed.",
  },
};

// What a retainer holds is known census by census, without hindsight.
const RETAINED_MEANINGS: Record<State, Meaning> = {
  ...MEANINGS,
  use: { name: "used", brief: "since the census before", full: "Used since the census before." },
  drag: { name: "idle", brief: "not used lately", full: "Used, but not since the census before." },
  void: { name: "unused", brief: "so far", full: "Not yet used at that census." },
};

export const meaningsIn = (view: View) => (view.layer === 0 ? MEANINGS : RETAINED_MEANINGS);

export type Shares = Record<State, number>;

export function sharesOf(areas: Areas, bands: number[]): Shares {
  const total = (state: State) => {
    const area = areas[state];
    return area ? bands.reduce((sum, band) => sum + (area[band] ?? 0), 0) : 0;
  };
  return Object.fromEntries(STATES.map((state) => [state, total(state)])) as Shares;
}

export const wholeOf = (shares: Shares) => sum(STATES.map((state) => shares[state]));

export const worstOf = (shares: Shares) =>
  WASTE.reduce((worst, state) => (shares[state] > shares[worst] ? state : worst));

export function StateBar({ shares, view }: { shares: Shares; view: View }) {
  const meanings = meaningsIn(view);
  const whole = wholeOf(shares);
  const worst = worstOf(shares);
  const title = STATES.filter((state) => shares[state] > 0)
    .map(
      (state) =>
        `${showShare(shares[state], whole)} ${meanings[state].name}: ${meanings[state].brief}`,
    )
    .join("\n");
  const parts = STATES.map((state) => ({ colour: stateColour(state), amount: shares[state] }));
  return (
    <>
      <Bar parts={parts} whole={whole} title={title} />
      <Figure class="verdict" value={shares[worst]}>
        {shares[worst] >= 0.01 * whole &&
          whole > 0 &&
          `${showShare(shares[worst], whole)} ${meanings[worst].name}`}
      </Figure>
    </>
  );
}

interface FilterProps {
  heap: Heap;
  view: View;
  chosen: readonly State[];
  shares?: Shares;
  go: Go;
}

/** Pressing a state shows it alone; further presses add and remove states. */
export function StateFilter({ heap, view, chosen, shares, go }: FilterProps) {
  const planes = heap.layers[view.layer]?.planes ?? {};
  const optional: State[] = view.layer === 0 ? ["inherent"] : ["inherent", "lag"];
  const offered = STATES.filter((state) => planes[state] ?? !optional.includes(state));
  const all = chosen.length === STATES.length;
  const press = (pressed: State) => {
    const next = all
      ? [pressed]
      : offered.filter((state) => chosen.includes(state) !== (state === pressed));
    const only = (next.length === 0 || next.length === offered.length ? STATES : next).join();
    go({
      only: only === heap.views[0].analysis.states.join() ? undefined : only,
      other: undefined,
    });
  };
  return (
    <div class={all ? "states" : "states filtered"} role="group" aria-label="Show only">
      {offered.map((state) => {
        const { name, brief, full } = meaningsIn(view)[state];
        return (
          <button
            key={state}
            title={full}
            aria-pressed={!all && chosen.includes(state)}
            onClick={() => press(state)}
          >
            <Swatch colour={stateColour(state)} />
            <b>{capitalised(name)}</b>
            {all && shares && <b>{showShare(shares[state], wholeOf(shares))}</b>}
            <span>{brief}</span>
          </button>
        );
      })}
    </div>
  );
}
