// Searching and sorting, for tables whose rows are indices into columns.

export type SortKey = (row: number) => number | string;

export const indices = (count: number): number[] => Array.from({ length: count }, (_, row) => row);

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
  return indices(rows.length)
    .sort((a, b) => {
      const [left, right] = [keys[a] ?? 0, keys[b] ?? 0];
      return left < right ? -direction : left > right ? direction : 0;
    })
    .map((position) => rows[position] ?? 0);
}
