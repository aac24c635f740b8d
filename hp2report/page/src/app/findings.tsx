import type { Finding } from "../data/schema";
import { cleared, type Navigation, type Place } from "../select/place";

/** So few go in a row above the figure, and leave it the whole width. */
const MOST_IN_A_ROW = 2;

const FIGURE = /((?<![\w.:])[-+]?\d[\d.]*(?: [kMGTPE]?B(?:[/·]s)?\b|%| s\b))/;

const withFiguresMarked = (text: string) =>
  text
    .split(FIGURE)
    .map((part, position) =>
      position % 2 === 1 ? <b class={part.endsWith(" s") ? "moment" : undefined}>{part}</b> : part,
    );

interface Props extends Navigation {
  findings: Finding[];
  /** Where its evidence is on show, if anywhere. */
  evidenceOf: (finding: Finding) => Place | undefined;
}

export function Findings({ findings, evidenceOf, place, go }: Props) {
  if (findings.length === 0) return null;
  return (
    <section
      class={findings.length > MOST_IN_A_ROW ? "card findings" : "card findings few"}
      aria-label="Findings"
    >
      {findings.map((finding, position) => {
        const evidence = evidenceOf(finding);
        const shown = place.finding === position;
        const label = finding.kind === "waste" ? (finding.state ?? "waste") : finding.kind;
        const words = (
          <span>
            <span class={`badge ${label}`}>{label}</span>
            <span class="text">{withFiguresMarked(finding.text)}</span>
            {finding.advice && <span class="advice">{finding.advice}</span>}
          </span>
        );
        const toggle = () =>
          go({ ...cleared(place), ...(shown ? {} : { ...evidence, finding: position }) });
        return evidence ? (
          <button
            key={position}
            class="finding"
            aria-pressed={shown}
            title="Show the evidence"
            onClick={toggle}
          >
            {words}
          </button>
        ) : (
          <p key={position} class="finding">
            {words}
          </p>
        );
      })}
    </section>
  );
}
