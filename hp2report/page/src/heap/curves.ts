// Which bands the chart shows, and in what colours.
import type { Curve, Drawing } from "../chart/plot";
import { STATES, type Run, type View } from "../data/schema";
import { largest } from "../select/columns";
import type { Grouping } from "../select/grouping";
import { indices, sorted } from "../select/rows";
import { shortLocation, showCount } from "../widgets/format";
import { assignColours, CHART_BANDS, OTHER_COLOUR, stateColour } from "../widgets/palette";
import { meaningsIn } from "./states";

/** The bands of the biography view have GHC's names: LAG, USE, DRAG, VOID and INHERENT_USE. */
const stateOf = ({ names }: View, band: number) =>
  STATES.find((state) => state === names[band]?.toLowerCase()) ?? "inherent";

export function chartRoom({ heap }: Grouping): number {
  const asked = heap.chart.bands ?? CHART_BANDS;
  return asked === 0 ? Infinity : asked;
}

/** The pinned bands, and as many of the first rows as there is room for. */
export function chartedBands(grouping: Grouping, rows: number[], pins: number[]): number[] {
  const { view } = grouping;
  if (view.name === "biography")
    return sorted(rows, (band) => -STATES.indexOf(stateOf(view, band)));
  const room = Math.max(0, chartRoom(grouping) - pins.length);
  const first = rows.slice(0, room + pins.length).filter((band) => !pins.includes(band));
  return [...first.slice(0, room), ...pins];
}

/** The bands on the chart of the whole run, which keep their colours in every range. */
export function settledBands(grouping: Grouping): number[] {
  const { bytes, analysis } = grouping;
  const peakOf = (band: number) => analysis?.figures.peak[band] ?? largest(bytes.row(band));
  return sorted(indices(bytes.rows), peakOf).slice(0, CHART_BANDS);
}

export function coloursOf(view: View, bands: number[], settled: number[]): Map<number, string> {
  if (view.name !== "biography") return assignColours(bands, settled);
  return new Map(bands.map((band) => [band, stateColour(stateOf(view, band))]));
}

/** A band's name, with its location if that is needed to tell it from the others. */
export function nameAmong(
  { names, locations }: Pick<View, "names" | "locations">,
  band: number,
  others: number[],
): string {
  const name = names[band] ?? "";
  const shared = others
    .slice(0, 4 * CHART_BANDS)
    .some((other) => other !== band && names[other] === name);
  return shared ? `${name} ${shortLocation(locations[band] ?? "")}` : name;
}

/** A curve for each coloured band, then one for the rest of `rows`. */
export function bandCurves(grouping: Grouping, colours: Map<number, string>, rows: number[]) {
  const { view, bytes } = grouping;
  const charted = [...colours.keys()];
  const curves = [...colours].map(([band, colour]): Curve => ({
    name: nameAmong(view, band, charted),
    colour,
    values: bytes.row(band),
    band,
  }));
  const rest = rows.filter((band) => !colours.has(band));
  if (rest.length === 0) return curves;
  const name = `OTHER (${showCount(rest.length, "band")})`;
  return [...curves, { name, colour: OTHER_COLOUR, values: bytes.sumOf(rest) }];
}

export function biographyCurves(grouping: Grouping, band: number): Curve[] {
  const biography = grouping.biographyOf(band);
  return indices(STATES.length).flatMap((row) => {
    const state = STATES[row] ?? "inherent";
    const { name, brief } = meaningsIn(grouping.view)[state];
    const values = biography.row(row);
    return values.some(Boolean)
      ? { name: `${name}: ${brief}`, colour: stateColour(state), values }
      : [];
  });
}

export function gaugesOf(run: Run): Drawing["gauges"] {
  return run.gauges.map((gauge, position) => ({ ...gauge, colour: `--gauge-${position % 3}` }));
}
