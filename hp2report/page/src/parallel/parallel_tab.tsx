// Activity, then the whole run's figures for capabilities, sparks and conjunctions.
import { useMemo } from "preact/hooks";
import type { Conjunction, Parallel, Run, SparkFates } from "../data/schema";
import { sum } from "../select/columns";
import type { Navigation } from "../select/place";
import { indices } from "../select/rows";
import { Bar, Figure, Name } from "../widgets/cells";
import { Swatch } from "../widgets/controls";
import { showCount, showDuration, showShare } from "../widgets/format";
import { bandColour, OTHER_COLOUR } from "../widgets/palette";
import { inOrder, orderOf, Table, type Column } from "../widgets/table";
import { Activity, COLLECTING, RUNNING } from "./activity";

function Fates({ sparks }: { sparks: SparkFates }) {
  const fates = [
    {
      key: "converted",
      meaning: sparks.stolen > 0 ? `run, ${showCount(sparks.stolen)} of them stolen` : "run",
      colour: RUNNING,
    },
    { key: "fizzled", meaning: "evaluated by someone else first", colour: bandColour(1) },
    { key: "collected", meaning: "never needed", colour: bandColour(7) },
    { key: "dud", meaning: "evaluated before it was sparked", colour: bandColour(0) },
    { key: "overflowed", meaning: "the pool was full", colour: bandColour(5) },
    { key: "remaining", meaning: "still waiting at the end", colour: OTHER_COLOUR },
  ] as const;
  const parts = fates
    .map((fate) => ({ ...fate, amount: sparks[fate.key] }))
    .filter(({ amount }) => amount > 0);
  const whole = sum(parts.map(({ amount }) => amount));
  if (whole === 0) return null;
  return (
    <section aria-label="Sparks">
      <h3>What became of {showCount(whole, "spark")}</h3>
      <Bar parts={parts} whole={whole} />
      {parts.map(({ key, meaning, colour, amount }) => (
        <div key={key} class="line" data-fate={key}>
          <Swatch colour={colour} />
          <b>{key}</b>
          <span class="muted spacer">{meaning}</span>
          <Figure value={amount}>{showCount(amount)}</Figure>
          <span class="share">{showShare(amount, whole)}</span>
        </div>
      ))}
    </section>
  );
}

function Capabilities({ parallel }: { parallel: Parallel }) {
  return (
    <section aria-label="Capabilities">
      <h3>Each capability</h3>
      {parallel.capabilities.map(({ number, running, collecting, idle, sparks }) => {
        const whole = running + collecting + idle;
        const parts = [
          { colour: RUNNING, amount: running },
          { colour: COLLECTING, amount: collecting },
        ];
        return (
          <div key={number} class="line">
            <b>cap {number}</b>
            <Bar
              parts={parts}
              whole={whole}
              title={`${showShare(collecting, whole)} collecting, ${showShare(idle, whole)} idle`}
            />
            <Figure class="amount" value={running}>
              {showShare(running, whole)} running
            </Figure>
            {parallel.sparks.created > 0 && (
              <span class="amount muted">{showCount(sparks.converted, "spark")} run</span>
            )}
          </div>
        );
      })}
    </section>
  );
}

function conjunctionColumns(all: Conjunction[]): Column[] {
  const figure = (
    key: Exclude<keyof Conjunction, "name">,
    title: string,
    show: (value: number) => string,
    hint: string,
    expendable?: number,
  ): Column => {
    const sortBy = (row: number) => all[row]?.[key] ?? 0;
    const cell = (row: number) => <Figure value={sortBy(row)}>{show(sortBy(row))}</Figure>;
    return { key, title, hint, expendable, width: 96, numeric: true, sortBy, cell };
  };
  const name = (row: number) => all[row]?.name ?? "";
  return [
    { key: "name", title: "Conjunction", sortBy: name, cell: (row) => <Name name={name(row)} /> },
    figure("runs", "Runs", showCount, "How often it ran", 2),
    figure("stolen", "Stolen", showCount, "Its sparks that another capability ran", 5),
    figure("elapsed", "Elapsed", showDuration, "From start to end, over all its runs", 1),
    figure(
      "speedUp",
      "Speed-up",
      (factor) => `${factor.toFixed(2)}×`,
      "Work done over time elapsed",
    ),
    figure("barrierWait", "Barrier wait", showDuration, "Waiting for its last conjunct", 3),
    figure(
      "futureWait",
      "Future wait",
      showDuration,
      "Its conjuncts' time suspended on futures",
      4,
    ),
  ];
}

export function ParallelTab(props: Navigation & { run: Run; parallel: Parallel }) {
  const { parallel, place, go } = props;
  const columns = conjunctionColumns(parallel.conjunctions);
  const order = orderOf(columns, place, "elapsed");
  const rows = useMemo(
    () => inOrder(indices(parallel.conjunctions.length), columns, order),
    [parallel, order.key, order.reverse],
  );
  return (
    <>
      <Activity {...props} />
      <div class="lower">
        {rows.length > 0 && (
          <section class="card listing">
            <Table label="Conjunctions" {...{ columns, rows, order, go }} />
          </section>
        )}
        <div class="card tallies">
          <Fates sparks={parallel.sparks} />
          <Capabilities parallel={parallel} />
        </div>
      </div>
    </>
  );
}
