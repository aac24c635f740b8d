// A table of any length: only the rows in sight are in the document.
import type { ComponentChildren } from "preact";
import { useEffect, useId, useMemo, useRef, useState } from "preact/hooks";
import { largest, sum } from "../select/columns";
import type { Navigation, Place } from "../select/place";
import { sorted, type SortKey } from "../select/rows";
import { onKeys, useSize } from "./hooks";

const ROW_HEIGHT = 30;
const SPARE_ROWS = 6;
const LEAST_FLEXIBLE_WIDTH = 170;
const PHONE_WIDTH = 520;
const LEAST_FLEXIBLE_WIDTH_ON_A_PHONE = 120;

export interface Column {
  key: string;
  title: string;
  hint?: string;
  /** In pixels. The column without one takes what is left. */
  width?: number;
  widthOnAPhone?: number;
  /** Whether it takes a share of any room to spare. */
  grows?: boolean;
  numeric?: boolean;
  /** When room is short, the highest goes first. Columns without one stay. */
  expendable?: number;
  sortBy?: SortKey;
  cell: (row: number) => ComponentChildren;
}

export interface Order {
  key: string;
  reverse: boolean;
}

/** The order that the reader chose, or else by the `usual` column. */
export function orderOf(columns: Column[], { sort, reverse }: Place, usual: string): Order {
  const chosen = columns.find(({ key, sortBy }) => sortBy && key === sort);
  return { key: chosen?.key ?? usual, reverse: !!chosen && !!reverse };
}

export function inOrder(rows: number[], columns: Column[], order: Order): number[] {
  const sortBy = columns.find(({ key }) => key === order.key)?.sortBy;
  return sortBy ? sorted(rows, sortBy, order.reverse) : rows;
}

function fitting(all: Column[], room: number): Column[] {
  const phone = room < PHONE_WIDTH;
  const flexible = phone ? LEAST_FLEXIBLE_WIDTH_ON_A_PHONE : LEAST_FLEXIBLE_WIDTH;
  let columns = all.map((column) => ({
    ...column,
    width: (phone ? column.widthOnAPhone : undefined) ?? column.width,
  }));
  while (sum(columns.map(({ width }) => width ?? flexible)) > room) {
    const worst = largest(columns.map(({ expendable }) => expendable ?? 0));
    if (worst === 0) break;
    columns = columns.filter(({ expendable }) => expendable !== worst);
  }
  return columns;
}

function trackOf({ width, grows }: Column): string {
  if (!width) return "minmax(0, 5fr)";
  return grows ? `minmax(${width}px, 2fr)` : `${width}px`;
}

interface Props {
  label: string;
  columns: Column[];
  rows: number[];
  order: Order;
  go: Navigation["go"];
  selected?: number;
  onSelect?: (row: number | undefined) => void;
  /** For the space bar. */
  onMark?: (row: number) => void;
}

function Heading({ column, order, go }: { column: Column } & Pick<Props, "order" | "go">) {
  const { key, title, hint, numeric, sortBy } = column;
  const active = key === order.key;
  const rising = (typeof sortBy?.(0) === "string") !== order.reverse;
  const sort = () => go({ sort: key, reverse: active && !order.reverse, other: undefined });
  return (
    <div
      role="columnheader"
      class={numeric ? "numeric" : undefined}
      title={hint}
      aria-sort={active ? (rising ? "ascending" : "descending") : undefined}
    >
      {sortBy ? <button onClick={sort}>{title}</button> : title}
    </div>
  );
}

/** Drawn once for a row, however far the table then scrolls. */
function Cells({ columns, row }: { columns: Column[]; row: number }) {
  return useMemo(
    () => (
      <>
        {columns.map(({ key, numeric, cell }) => (
          <div key={key} role="gridcell" data-column={key} class={numeric ? "numeric" : undefined}>
            {cell(row)}
          </div>
        ))}
      </>
    ),
    [columns, row],
  );
}

export function Table({ label, rows, order, go, selected, onSelect, onMark, ...props }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const [top, setTop] = useState(0);
  const [wanted, setCursor] = useState(0);
  const cursor = Math.min(wanted, rows.length - 1);
  const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);

  const moveTo = (position: number) => {
    const box = scroller.current;
    if (!box) return;
    const inside = Math.max(0, Math.min(rows.length - 1, position));
    const lowest = (inside + 2) * ROW_HEIGHT - box.clientHeight;
    box.scrollTop = Math.min(inside * ROW_HEIGHT, Math.max(box.scrollTop, lowest));
    setCursor(inside);
  };
  useEffect(() => moveTo(selected === undefined ? 0 : rows.indexOf(selected)), [rows]);
  useEffect(() => {
    if (selected !== undefined && rows.includes(selected)) moveTo(rows.indexOf(selected));
  }, [selected]);

  const toggle = (row?: number) => onSelect?.(row === selected ? undefined : row);
  const keys = onKeys({
    ArrowDown: () => moveTo(cursor + 1),
    ArrowUp: () => moveTo(cursor - 1),
    PageDown: () => moveTo(cursor + page),
    PageUp: () => moveTo(cursor - page),
    Home: () => moveTo(0),
    End: () => moveTo(rows.length - 1),
    Enter: () => toggle(rows[cursor]),
    " ": () => rows.slice(cursor, cursor + 1).forEach((row) => onMark?.(row)),
  });

  const columns = useMemo(() => fitting(props.columns, width), [props.columns, width]);
  const tracks = columns.map(trackOf);
  const first = Math.max(0, Math.min(rows.length, Math.floor(top / ROW_HEIGHT)) - SPARE_ROWS);
  return (
    <div
      ref={scroller}
      class={onSelect ? "table selectable" : "table"}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={`${id}-${cursor}`}
      style={{ "--tracks": tracks.join(" "), "--row": `${ROW_HEIGHT}px` }}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      onKeyDown={(event) => event.target === event.currentTarget && keys(event)}
    >
      <div role="row" class="headings">
        {columns.map((column) => (
          <Heading key={column.key} column={column} order={order} go={go} />
        ))}
      </div>
      <div role="rowgroup" style={{ height: rows.length * ROW_HEIGHT }}>
        {rows.slice(first, first + page + 2 * SPARE_ROWS).map((row, offset) => (
          <div
            key={row}
            id={`${id}-${first + offset}`}
            role="row"
            class={first + offset === cursor ? "cursor" : undefined}
            aria-rowindex={first + offset + 2}
            aria-selected={row === selected}
            style={{ top: (first + offset) * ROW_HEIGHT }}
            onClick={() => toggle(row)}
          >
            <Cells columns={columns} row={row} />
          </div>
        ))}
      </div>
      {rows.length === 0 && <p class="empty">Nothing matches.</p>}
    </div>
  );
}
