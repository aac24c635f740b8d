// Two heaps on one scale. Colour goes to the bands that changed most.
import { useMemo } from "preact/hooks";
import { Legend } from "../chart/legend";
import { topOf, totalAt, type Curve, type Drawing } from "../chart/plot";
import { rangeOf } from "../chart/range";
import { TimeChart } from "../chart/time_chart";
import type { Diff, Heap, Run } from "../data/schema";
import { chartRoom, nameAmong } from "../heap/curves";
import { viewTitle } from "../heap/heap_figure";
import { highest, largest, spanOf } from "../select/columns";
import { Grouping } from "../select/grouping";
import type { Navigation } from "../select/place";
import { indices } from "../select/rows";
import { Figure, Name, Sparkline } from "../widgets/cells";
import { Facts, Narrowing, Swatch } from "../widgets/controls";
import { Detail, Source } from "../widgets/detail";
import { capitalised, showBytes, showByteSeconds, showChange, showError } from "../widgets/format";
import { bandColour, OTHER_COLOUR } from "../widgets/palette";
import type { Column } from "../widgets/table";
import {
  changeColumn,
  changeOf,
  ChangeTable,
  locationColumns,
  sideColumns,
} from "./change_columns";

type Changes = NonNullable<Diff["bands"]>;

interface Side {
  title: string;
  colour: string;
  run: Run;
  grouping: Grouping;
  /** For each row of the changes. */
  bandOf: Float64Array;
}

function valuesOf({ grouping, bandOf }: Side, row: number) {
  const band = bandOf[row] ?? -1;
  return band < 0 ? new Float64Array(grouping.bytes.columns) : grouping.bytes.row(band);
}

function curvesOf(side: Side, changes: Changes, shown: number[], withRest: boolean): Curve[] {
  const curves = shown.map((row) => ({
    name: nameAmong(changes, row, shown),
    colour: bandColour(row),
    values: valuesOf(side, row),
    band: row,
  }));
  if (!withRest) return curves;
  const rest = side.bandOf.filter((band, row) => band >= 0 && row >= shown.length);
  // What changed least goes underneath, so that the changes stand out against it.
  return [
    { name: "OTHER", colour: OTHER_COLOUR, values: side.grouping.bytes.sumOf(rest) },
    ...curves,
  ];
}

function drawingsOf(sides: Side[], changes: Changes, alone?: number): Drawing[] {
  const range = rangeOf(
    {
      from: Math.min(...sides.map(({ run }) => run.from)),
      to: largest(sides.map(({ run }) => run.to)),
    },
    {},
  );
  const count = changes.names.length;
  const drawings = sides.map((side): Drawing => {
    const shown =
      alone === undefined ? indices(Math.min(count, chartRoom(side.grouping))) : [alone];
    const curves = curvesOf(side, changes, shown, alone === undefined && shown.length < count);
    return { times: side.grouping.heap.times, curves, gauges: [], form: "stacked", ...range };
  });
  const asked = alone === undefined ? sides[0]?.grouping.heap.chart.yAxis : undefined;
  const top = asked ?? largest(drawings.map((drawing) => topOf(drawing)));
  return drawings.map((drawing) => ({ ...drawing, top }));
}

function Badges({ changes, row }: { changes: Changes; row: number }) {
  const [before, after] = changes.peak.map((side) => (side[row] ?? 0) > 0);
  const [leaked, leaks] = changes.leaks.map((side) => !!side[row]);
  if (leaks) return <span class="badge leak">{leaked ? "Still leaks" : "New leak"}</span>;
  if (leaked) return <span class="badge fixed">Leak gone</span>;
  return before === after ? null : <span class="badge">{after ? "New" : "Gone"}</span>;
}

function errorColumns(sides: Side[]): Column[] {
  if (!sides.some(({ grouping }) => grouping.heap.sampled)) return [];
  const errors = sides.map(({ grouping }) =>
    grouping.errorsAtOwnPeaks(spanOf(grouping.heap.times)),
  );
  const cell = (row: number) => {
    const error = Math.hypot(
      ...sides.map(({ bandOf }, side) => errors[side]?.[bandOf[row] ?? -1] ?? 0),
    );
    return (
      <Figure class="muted" value={error}>
        {showError(error)}
      </Figure>
    );
  };
  const hint = "The heaps were sampled: this is the standard error of the change in peak";
  return [{ key: "error", title: "Error", hint, width: 90, numeric: true, expendable: 1, cell }];
}

function columnsOf(sides: Side[], changes: Changes, charted: number): Column[] {
  const name = (row: number) => changes.names[row] ?? "";
  const wasted = sides.every(({ grouping }) => grouping.heap.biography);
  const sparks = (row: number) =>
    sides.map((side) => ({
      times: side.grouping.heap.times,
      values: valuesOf(side, row),
      colour: side.colour,
    }));
  return [
    {
      key: "colour",
      title: "",
      width: 30,
      cell: (row) => row < charted && <Swatch colour={bandColour(row)} />,
    },
    {
      key: "name",
      title: capitalised(viewTitle(sides[0]?.grouping.view.name ?? "")),
      sortBy: name,
      cell: (row) => (
        <Name name={name(row)}>
          <Badges changes={changes} row={row} />
        </Name>
      ),
    },
    ...locationColumns(changes.locations),
    {
      key: "spark",
      title: "Over time",
      width: 116,
      grows: true,
      expendable: 3,
      cell: (row) => <Sparkline lines={sparks(row)} />,
    },
    ...sideColumns("Peak", changes.peak, showBytes),
    changeColumn("change", "Change in peak", changes.peak, showBytes),
    ...errorColumns(sides),
    ...(wasted
      ? [
          {
            ...changeColumn("waste", "Change in waste", changes.waste, showByteSeconds),
            expendable: 2,
          },
        ]
      : []),
  ];
}

function peakOf(drawing: Drawing, exact?: number) {
  const totals = drawing.times.map((_, column) => totalAt(drawing, column));
  const column = highest(totals, spanOf(drawing.times));
  const bytes = exact ?? totals[column] ?? 0;
  return bytes > 0 ? { column, text: `Peak ${showBytes(bytes)}` } : undefined;
}

interface Props extends Navigation {
  runs: [Run & { heap: Heap }, Run & { heap: Heap }];
  changes: Changes;
}

export function HeapDiff({ runs, changes, place, go }: Props) {
  const sides = useMemo(
    () =>
      runs.map((run, position): Side => ({
        title: position === 0 ? "Before" : "After",
        colour: position === 0 ? "--muted" : "--accent",
        run,
        grouping: new Grouping(run.heap, run.heap.views[0], run.heap.views[0].analysis.states),
        bandOf: changes.band[position === 0 ? 0 : 1],
      })),
    [changes],
  );
  const row =
    place.band !== undefined && place.band < changes.names.length ? place.band : undefined;
  const drawings = useMemo(() => drawingsOf(sides, changes, row), [sides, row]);
  const columns = useMemo(
    () => columnsOf(sides, changes, sides[0] ? chartRoom(sides[0].grouping) : 0),
    [sides],
  );
  const close = () => go({ band: undefined, finding: undefined });
  const actionOf = ({ band, name }: Curve) =>
    band === undefined ? undefined : { title: name, run: () => go({ band }) };
  return (
    <>
      <section class="card figure" aria-label="Both heaps over time">
        <div class="pair">
          {sides.map(({ title, run, grouping, bandOf }, position) => {
            const drawing = drawings[position];
            const { analysis } = grouping.heap.views[0];
            const exact =
              row === undefined
                ? analysis.peakBytes
                : (analysis.figures.peak[bandOf[row] ?? -1] ?? 0);
            return (
              <div key={title}>
                <div class="toolbar">
                  <h2>{title}</h2>
                  <span class="hint spacer">{run.file}</span>
                  {row !== undefined && position === 1 && (
                    <Narrowing onUndo={close}>Only {changes.names[row]}</Narrowing>
                  )}
                </div>
                {drawing && (
                  <TimeChart
                    label={title}
                    drawing={drawing}
                    markers={run.markers}
                    peak={peakOf(drawing, exact)}
                  />
                )}
              </div>
            );
          })}
        </div>
        {drawings[0] && <Legend drawing={drawings[0]} actionOf={actionOf} />}
      </section>
      <div class="lower">
        <ChangeTable {...{ changes, columns, place, go }}>
          <Legend
            drawing={{
              curves: sides.map(({ title, colour }) => ({
                name: title,
                colour,
                values: new Float64Array(),
              })),
              gauges: [],
            }}
          />
        </ChangeTable>
        {row !== undefined && (
          <Detail
            name={changes.names[row] ?? ""}
            location={changes.locations[row] ?? ""}
            onClose={close}
          >
            <Facts
              facts={[
                ["Peak before", showBytes(changes.peak[0][row] ?? 0)],
                ["Peak after", showBytes(changes.peak[1][row] ?? 0)],
                ["Change", showChange(changeOf(changes.peak, row))],
              ]}
            />
            <Source location={changes.locations[row] ?? ""} />
          </Detail>
        )}
      </div>
    </>
  );
}
