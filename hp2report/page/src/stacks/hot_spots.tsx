// A time profile's cost centres.
import { useMemo } from "preact/hooks";
import type { Numbers, Stacks, TimeProfile } from "../data/schema";
import type { Navigation } from "../select/place";
import { indices, matching } from "../select/rows";
import { Bar, Figure, Location, Name } from "../widgets/cells";
import { Facts } from "../widgets/controls";
import { Detail, Source } from "../widgets/detail";
import { showBytes, showCount, showShare } from "../widgets/format";
import { bandColour } from "../widgets/palette";
import { inOrder, orderOf, Table, type Column } from "../widgets/table";

function shareColumn(amounts: Numbers, whole: number, colour?: string) {
  const amountOf = (row: number) => amounts[row] ?? 0;
  return {
    width: colour ? 150 : 130,
    grows: !!colour,
    numeric: true,
    sortBy: amountOf,
    cell: (row: number) => (
      <>
        {colour && <Bar parts={[{ colour, amount: amountOf(row) }]} whole={whole} />}
        <Figure class={colour ? "percentage" : "muted"} value={amountOf(row)}>
          {showShare(amountOf(row), whole)}
        </Figure>
      </>
    ),
  };
}

interface Props extends Navigation {
  stacks: Stacks;
  time: TimeProfile;
  /** The column to sort by at first. */
  usual: "time" | "allocation";
}

export function HotSpots({ stacks, time, usual, place, go }: Props) {
  const spots = time.hotSpots;
  const { totalTicks, totalAllocated } = spots;
  const [names = [], modules = [], locations = []] = useMemo(() => {
    const { names, modules, locations } = stacks.centres;
    return [names, modules, locations].map((texts) =>
      Array.from(spots.centre, (centre) => texts[centre] ?? ""),
    );
  }, [stacks, spots]);
  const entries = (row: number) => spots.entries[row] ?? 0;
  const [timed, allocates] = [totalTicks > 0, totalAllocated > 0];
  const offered: (Column | false)[] = [
    {
      key: "name",
      title: "Cost centre",
      sortBy: (row) => names[row] ?? "",
      cell: (row) => <Name name={names[row] ?? ""} detail={modules[row]} />,
    },
    locations.some(Boolean) && {
      key: "location",
      title: "Where",
      width: 190,
      expendable: 2,
      sortBy: (row) => locations[row] ?? "",
      cell: (row) => <Location location={locations[row]} />,
    },
    timed && {
      key: "time",
      title: "Own time",
      ...shareColumn(spots.ticks, totalTicks, bandColour(0)),
    },
    allocates && {
      key: "allocation",
      title: "Own allocation",
      expendable: timed ? 1 : undefined,
      ...shareColumn(spots.allocated, totalAllocated, bandColour(2)),
    },
    timed && {
      key: "all-time",
      title: "Time with callees",
      expendable: 3,
      ...shareColumn(spots.inheritedTicks, totalTicks),
    },
    allocates && {
      key: "all-allocation",
      title: "Alloc. with callees",
      expendable: 4,
      ...shareColumn(spots.inheritedAllocated, totalAllocated),
    },
    spots.entries.some(Boolean) && {
      key: "entries",
      title: "Entries",
      width: 120,
      numeric: true,
      expendable: 5,
      sortBy: entries,
      cell: (row) => <Figure value={entries(row)}>{showCount(entries(row))}</Figure>,
    },
  ];
  const columns = offered.filter((column) => column !== false);
  const order = orderOf(columns, place, usual);
  const rows = useMemo(
    () =>
      inOrder(
        matching(indices(names.length), place.find, [names, modules, locations]),
        columns,
        order,
      ),
    [names, place.find, order.key, order.reverse],
  );
  const { band: row } = place;
  return (
    <div class="lower">
      <section class="card listing" aria-label="Cost centres">
        <Table
          label="Cost centres"
          {...{ columns, rows, order, go }}
          selected={row}
          onSelect={(band) => go({ band })}
        />
      </section>
      {row !== undefined && row < names.length && (
        <Detail
          name={names[row] ?? ""}
          location={locations[row] ?? ""}
          about={modules[row]}
          onClose={() => go({ band: undefined })}
        >
          <Facts
            facts={[
              ["Own time", timed ? showShare(spots.ticks[row] ?? 0, totalTicks) : ""],
              ["With callees", timed ? showShare(spots.inheritedTicks[row] ?? 0, totalTicks) : ""],
              ["Allocates", allocates ? showBytes(spots.allocated[row] ?? 0) : ""],
              ["Entries", entries(row) > 0 ? showCount(entries(row)) : ""],
            ]}
          />
          <Source location={locations[row] ?? ""} />
        </Detail>
      )}
    </div>
  );
}
