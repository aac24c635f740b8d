// Two time profiles: flame graphs on one scale, over the cost centres that changed.
import { useMemo } from "preact/hooks";
import { percent } from "../chart/annotations";
import type { Diff, Run } from "../data/schema";
import { largest } from "../select/columns";
import type { Navigation } from "../select/place";
import { Flame } from "../stacks/flame";
import { timeMetrics } from "../stacks/metrics";
import { Tree } from "../stacks/tree";
import { Name } from "../widgets/cells";
import { Choice } from "../widgets/controls";
import { showBytes, showDuration } from "../widgets/format";
import type { Column } from "../widgets/table";
import { changeColumn, ChangeTable, locationColumns, sideColumns } from "./change_columns";

type Changes = NonNullable<Diff["costs"]>;

function columnsOf(changes: Changes): Column[] {
  const name = (row: number) => changes.names[row] ?? "";
  return [
    { key: "name", title: "Cost centre", sortBy: name, cell: (row) => <Name name={name(row)} /> },
    ...locationColumns(changes.locations),
    ...sideColumns("Time", changes.seconds, showDuration),
    changeColumn("change", "Change in time", changes.seconds, showDuration),
    {
      ...changeColumn("allocation", "Change in allocation", changes.allocated, showBytes),
      expendable: 2,
    },
  ];
}

interface SideProps {
  title: string;
  tree: Tree;
  most: number;
  show: (amount: number) => string;
  marked?: string;
  frame?: number;
  onZoom: (frame: number) => void;
}

function Side({ title, tree, most, show, marked, frame = 0, onZoom }: SideProps) {
  const root = tree.total(frame) > 0 ? frame : 0;
  const { names } = tree.stacks.centres;
  const isMarked =
    marked === undefined
      ? undefined
      : (centre: number) => marked === names[centre] || marked.endsWith(`.${names[centre] ?? ""}`);
  return (
    <div>
      <div class="toolbar">
        <h2>{title}</h2>
        <span class="hint">{show(tree.total(0))}</span>
      </div>
      <div class="scaled" style={{ width: percent(root === 0 ? tree.total(0) / most : 1) }}>
        <Flame {...{ tree, root, show, isMarked }} onZoom={onZoom} />
      </div>
    </div>
  );
}

export function CostDiff({
  runs,
  changes,
  place,
  go,
}: Navigation & { runs: [Run, Run]; changes: Changes }) {
  const shared = timeMetrics(runs[0]).filter(({ key }) =>
    timeMetrics(runs[1]).some((other) => other.key === key),
  );
  const metric = shared.find(({ key }) => key === place.metric) ?? shared[0];
  const trees = useMemo(
    () =>
      runs.flatMap((run) => {
        const own = timeMetrics(run).find(({ key }) => key === metric?.key);
        return run.stacks && own ? new Tree(run.stacks, own.weigh()) : [];
      }),
    [changes, metric?.key],
  );
  const columns = useMemo(() => columnsOf(changes), [changes]);
  const most = largest(trees.map((tree) => tree.total(0)));
  return (
    <>
      {metric && (
        <section class="card figure" aria-label="Both flame graphs">
          <div class="pair">
            {trees.map((tree, position) => (
              <Side
                key={position}
                frame={position === 0 ? place.frame : place.frameAfter}
                onZoom={(frame) => go(position === 0 ? { frame } : { frameAfter: frame })}
                title={position === 0 ? "Before" : "After"}
                {...{ tree, most, show: metric.show }}
                marked={changes.names[place.band ?? -1]}
              />
            ))}
          </div>
        </section>
      )}
      <div class="lower">
        <ChangeTable {...{ changes, columns, place, go }}>
          {metric && (
            <Choice
              label="Weigh by"
              options={shared.map(({ key, title }) => [key, title] as const)}
              chosen={metric.key}
              onChoose={(key) => go({ metric: key })}
            />
          )}
        </ChangeTable>
      </div>
    </>
  );
}
