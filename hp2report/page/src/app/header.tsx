// What was run, its headline figures, and whatever the reader must know before trusting them.
import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Run } from "../data/schema";
import type { Go } from "../select/place";
import { Facts } from "../widgets/controls";
import {
  showBytes,
  showByteSeconds,
  showCount,
  showError,
  showSeconds,
  showShare,
} from "../widgets/format";
import { Theme } from "../widgets/hooks";

type Fact = readonly [term: string, value: string];

export function factsOf({ heap, time, from, to }: Run): Fact[] {
  if (heap) {
    const { peakBytes, peakError, wasteShare } = heap.views[0].analysis;
    return [
      ["Peak", `${showBytes(peakBytes)} ${showError(peakError)}`.trim()],
      ["Wasted", heap.biography && heap.views[0].layer === 0 ? showShare(wasteShare) : ""],
      ["Length", showSeconds(to - from)],
      ["Censuses", showCount(heap.censuses)],
    ];
  }
  if (!time) return [["Length", to > from ? showSeconds(to - from) : ""]];
  return [
    ["Time", showSeconds(time.seconds)],
    ["Ticks", showCount(time.ticks)],
    ["Allocated", time.allocated > 0 ? showBytes(time.allocated) : ""],
  ];
}

export function comparedFacts(runs: [Run, Run]): Fact[] {
  const compare = (
    term: string,
    figureOf: (run: Run) => number | undefined,
    show: (figure: number) => string,
  ): Fact => {
    const [before, after] = runs.map(figureOf);
    return [
      term,
      before === undefined || after === undefined || before + after === 0
        ? ""
        : `${show(before)} → ${show(after)}`,
    ];
  };
  return [
    compare("Peak", ({ heap }) => heap?.views[0].analysis.peakBytes, showBytes),
    compare(
      "Wasted",
      ({ heap }) => (heap?.biography ? heap.views[0].analysis.waste : undefined),
      showByteSeconds,
    ),
    compare("Time", ({ time, from, to }) => (to > from ? to - from : time?.seconds), showSeconds),
    compare("Allocated", ({ time }) => time?.allocated, showBytes),
  ];
}

interface Props {
  title: string;
  subtitle: string;
  facts: Fact[];
  go: Go;
  children: ComponentChildren;
}

export function Header({ title, subtitle, facts, go, children }: Props) {
  const other = useContext(Theme) === "dark" ? "light" : "dark";
  return (
    <header class="masthead">
      <div class="subject">
        <h1 title={title}>{title}</h1>
        <p title={subtitle}>{subtitle}</p>
      </div>
      <Facts facts={facts} />
      <nav>
        {children}
        <button
          class="icon"
          aria-label={`Use the ${other} theme`}
          title={`Use the ${other} theme`}
          onClick={() => go({ theme: other }, "replace")}
        >
          <span class="half-moon" />
        </button>
      </nav>
    </header>
  );
}

export function Warnings({ runs }: { runs: Run[] }) {
  return (
    <>
      {runs.flatMap(({ file, damage, notices }) => {
        const which = runs.length > 1 ? `${file}: ` : "";
        return [
          damage && (
            <p class="banner damage" role="alert">
              <b>{which}This file is damaged or unfinished.</b> What came before the damage is
              shown. Reading stopped at {damage}.
            </p>
          ),
          ...notices.map((notice) => <p class="banner">{which + notice}</p>),
        ];
      })}
    </>
  );
}
