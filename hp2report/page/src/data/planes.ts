// Bytes by series and column. See Note [What the page holds] in `write/thinning.hpp`.
import { IntegerReader } from "./archive";
import type { Heap, Layer, Numbers, State } from "./schema";

/** One row for each series or band, and one column for each census that was kept. */
export class Matrix {
  readonly values: Numbers;

  constructor(
    readonly rows: number,
    readonly columns: number,
  ) {
    this.values = new Float64Array(rows * columns);
  }

  at(row: number, column: number): number {
    return this.values[row * this.columns + column] ?? 0;
  }

  row(row: number): Numbers {
    return this.values.subarray(row * this.columns, (row + 1) * this.columns);
  }

  /** Adds one of its rows to `sum`, starting at `offset`. */
  addRowTo(row: number, sum: Numbers, offset = 0): void {
    const { values, columns } = this;
    for (let from = row * columns, end = from + columns, to = offset; from < end; from++, to++) {
      sum[to] = (sum[to] ?? 0) + (values[from] ?? 0);
    }
  }

  sumOf(rows: Iterable<number>): Numbers {
    const sum = new Float64Array(this.columns);
    for (const row of rows) this.addRowTo(row, sum);
    return sum;
  }
}

/** The byte count that each code stands for. */
function codeTable(precision: number): Numbers {
  const half = 2 ** (precision - 1);
  return new Float64Array(64 * half).map((_, code) => {
    const shift = Math.max(0, Math.floor(code / half) - 1);
    return (code - shift * half) * 2 ** shift;
  });
}

function decode(coded: Uint8Array, rows: number, heap: Heap): Matrix {
  const plane = new Matrix(rows, heap.times.length);
  const table = heap.precision > 0 ? codeTable(heap.precision) : undefined;
  const reader = new IntegerReader(coded);
  const codes = new Float64Array(rows);
  const { values, columns } = plane;
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      const code = (codes[row] = (codes[row] ?? 0) + reader.next());
      values[row * columns + column] = table ? (table[code | 0] ?? 0) : code;
    }
  }
  return plane;
}

const decoded = new WeakMap<Uint8Array, Matrix>();

/** Undefined when it is all zeroes. */
export function planeOf(heap: Heap, layer: Layer, name: State | "error"): Matrix | undefined {
  const coded = layer.planes[name];
  if (!coded) return undefined;
  if (!decoded.has(coded)) decoded.set(coded, decode(coded, layer.size, heap));
  return decoded.get(coded);
}
