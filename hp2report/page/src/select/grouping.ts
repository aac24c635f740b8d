// Adds series up into the bands of a view, counting only some states.
import { Matrix, planeOf } from "../data/planes";
import {
  STATES,
  type Analysis,
  type Heap,
  type Layer,
  type Numbers,
  type State,
  type View,
} from "../data/schema";
import { highest, sum, type Span } from "./columns";

export class Grouping {
  readonly layer: Layer;
  readonly bytes: Matrix;
  /** If hp2report analysed this view in these very states. */
  readonly analysis?: Analysis;

  constructor(
    readonly heap: Heap,
    readonly view: View,
    readonly states: readonly State[],
  ) {
    this.layer = heap.layers[view.layer] ?? { size: 0, planes: {} };
    if (states.join() === view.analysis?.states.join()) this.analysis = view.analysis;
    this.bytes = new Matrix(view.names.length, heap.times.length);
    this.forEachPart((band, series, _, plane) => {
      plane.addRowTo(series, this.bytes.values, band * this.bytes.columns);
    });
  }

  /** Visits each chosen state of each series that has a band. */
  forEachPart(visit: (band: number, series: number, state: State, plane: Matrix) => void): void {
    for (const state of this.states) {
      const plane = planeOf(this.heap, this.layer, state);
      if (!plane) continue;
      this.view.bandOf.forEach((band, series) => {
        if (band >= 0)
          visit(this.view.byState ? STATES.indexOf(state) : band, series, state, plane);
      });
    }
  }

  /**
   * Each band's standard error at the column given for it. Cells are sampled independently, and a
   * cell's variance is shared out like its bytes.
   */
  errorsAt(columnOf: (band: number) => number): Numbers {
    const variance = new Float64Array(this.bytes.rows);
    const errors = planeOf(this.heap, this.layer, "error");
    if (!errors) return variance;
    const columns = variance.map((_, band) => columnOf(band));
    const planes = STATES.flatMap((state) => planeOf(this.heap, this.layer, state) ?? []);
    this.forEachPart((band, series, _, plane) => {
      const column = columns[band] ?? 0;
      const live = sum(planes.map((each) => each.at(series, column)));
      const share = live > 0 ? plane.at(series, column) / live : 0;
      variance[band] = (variance[band] ?? 0) + errors.at(series, column) ** 2 * share;
    });
    return variance.map(Math.sqrt);
  }

  errorsAtOwnPeaks(span: Span): Numbers {
    return this.errorsAt((band) => highest(this.bytes.row(band), span));
  }

  /** One band's bytes, with a row for each of `STATES`. */
  biographyOf(band: number): Matrix {
    const biography = new Matrix(STATES.length, this.bytes.columns);
    this.forEachPart((owner, series, state, plane) => {
      if (owner !== band) return;
      plane.addRowTo(series, biography.values, STATES.indexOf(state) * biography.columns);
    });
    return biography;
  }
}

/** The states that `only` lists, or else those that were asked for. */
export function chosenStates(heap: Heap, only?: string): State[] {
  const listed = STATES.filter((state) => only?.split(",").includes(state));
  return heap.biography && listed.length > 0 ? listed : heap.views[0].analysis.states;
}

export function chosenView(heap: Heap, by?: string): View {
  return heap.views.find((view) => view.name === by) ?? heap.views[0];
}
