// The columns that every table of changes has.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { percent } from "../chart/annotations";
import type { Compared } from "../data/schema";
import { largest } from "../select/columns";
import type { Navigation } from "../select/place";
import { indices, matching } from "../select/rows";
import { Figure, Location } from "../widgets/cells";
import { Search } from "../widgets/controls";
import { showChange, showCount } from "../widgets/format";
import { inOrder, orderOf, Table, type Column } from "../widgets/table";

export const changeOf = ([before, after]: Compared, row: number) =>
  (after[row] ?? 0) - (before[row] ?? 0);

export const directionOf = (change: number) =>
  change > 0 ? "worse" : change < 0 ? "better" : "muted";

export function changeColumn(
  key: string,
  title: string,
  values: Compared,
  show: (value: number) => string,
): Column {
  const most = largest(values[0].map((_, row) => Math.abs(changeOf(values, row))));
  return {
    key,
    title,
    width: 180,
    numeric: true,
    sortBy: (row) => Math.abs(changeOf(values, row)),
    cell(row) {
      const change = changeOf(values, row);
      const width = Math.abs(change) / (2 * most || 1);
      return (
        <>
          <span class={`diverging ${directionOf(change)}`}>
            <span
              style={{ left: percent(change < 0 ? 0.5 - width : 0.5), width: percent(width) }}
            />
          </span>
          <Figure class={`amount ${directionOf(change)}`} value={change}>
            {change === 0 ? "same" : showChange(change, show)}
          </Figure>
        </>
      );
    },
  };
}

export function sideColumns(
  what: string,
  values: Compared,
  show: (value: number) => string,
): Column[] {
  return values.map((side, position) => {
    const key = position === 0 ? "before" : "after";
    const sortBy = (row: number) => side[row] ?? 0;
    const cell = (row: number) => (
      <Figure value={sortBy(row)}>{sortBy(row) > 0 ? show(sortBy(row)) : "–"}</Figure>
    );
    return { key, title: `${what} ${key}`, width: 104, numeric: true, expendable: 1, sortBy, cell };
  });
}

export function locationColumns(locations: string[]): Column[] {
  const sortBy = (row: number) => locations[row] ?? "";
  const cell = (row: number) => <Location location={locations[row]} />;
  return locations.some(Boolean)
    ? [{ key: "location", title: "Where", width: 170, expendable: 4, sortBy, cell }]
    : [];
}

interface Props extends Navigation {
  changes: { names: string[]; locations: string[] };
  columns: Column[];
  children?: ComponentChildren;
}

export function ChangeTable({
  changes: { names, locations },
  columns,
  place,
  go,
  children,
}: Props) {
  const order = orderOf(columns, place, "change");
  const rows = useMemo(
    () => inOrder(matching(indices(names.length), place.find, [names, locations]), columns, order),
    [names, place.find, order.key, order.reverse],
  );
  return (
    <section class="card listing" aria-label="Changes">
      <div class="toolbar">
        <Search place={place} go={go} what="changes" />
        <output class="hint spacer">{showCount(rows.length, "row")}</output>
        {children}
      </div>
      <Table
        label="Changes"
        {...{ columns, rows, order, go }}
        selected={place.band}
        onSelect={(band) => go({ band })}
      />
    </section>
  );
}
