// Colours are the names of properties in `style/theme.css`.
import type { State } from "../data/schema";

const HUES = 8;

export const CHART_BANDS = HUES;
export const OTHER_COLOUR = "--other";
export const bandColour = (slot: number) => `--band-${slot % HUES}`;
export const stateColour = (state: State) => `--${state}`;
export const css = (colour: string) => `var(${colour})`;

/** Colours for `bands`, in which those among `settled` keep the one that they have there. */
export function assignColours(bands: number[], settled: number[]): Map<number, string> {
  const slots = bands.map((band) => settled.indexOf(band));
  const taken = new Set(slots);
  let free = 0;
  return new Map(
    bands.map((band, position) => {
      const slot = slots[position] ?? -1;
      if (slot >= 0) return [band, bandColour(slot)];
      while (taken.has(free)) free++;
      return [band, bandColour(free++)];
    }),
  );
}
