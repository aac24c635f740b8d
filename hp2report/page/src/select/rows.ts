// Searching and sorting, for tables whose rows are indices into columns.

export type SortKey = (row: number) => number | string;

export function indices(count: number): number[] {
  const rows = new Array<number>(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** The rows in which one of the columns holds the text, in either case. */
export function matching(rows: number[], text: string | undefined, columns: string[][]): number[] {
  if (!text) return rows;
  const wanted = text.toLowerCase();
  return rows.filter((row) => columns.some((cells) => cells[row]?.toLowerCase().includes(wanted)));
}

/** Largest first, or from A to Z; rows that tie keep their order. */
export function sorted(rows: number[], key: SortKey, reverse = false): number[] {
  const keys = rows.map(key);
  const direction = (typeof keys[0] === "string") === reverse ? -1 : 1;
  const numbers = typeof keys[0] === "number" ? new Float64Array(keys as number[]) : undefined;
  const byNumber =
    numbers && ((a: number, b: number) => direction * ((numbers[a] ?? 0) - (numbers[b] ?? 0)));
  const byText = (a: number, b: number) => {
    const [left = "", right = ""] = [keys[a], keys[b]];
    return left < right ? -direction : left > right ? direction : 0;
  };
  return indices(rows.length)
    .sort(byNumber ?? byText)
    .map((position) => rows[position] ?? 0);
}
