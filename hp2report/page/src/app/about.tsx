// The run's particulars, and how to read and work the page.
import type { Run } from "../data/schema";
import { Facts } from "../widgets/controls";

const SAMPLED =
  "Allocations were sampled, so sizes are estimates. ± gives one standard error; the truth is within two, 19 times in 20.";
const TOUCHED =
  "A use is any touch of the memory's page. The first touch builds it and one as it is freed destroys it; neither counts as a use.";

export function About({ run, version }: { run: Run; version: string }) {
  return (
    <section class="card figure about" aria-label="About">
      <h2>This run</h2>
      <Facts
        facts={[
          ["Command", run.job],
          ["File", run.file],
          ["Date", run.date],
          ["Runtime", run.runtime],
          ["Filters", run.filters],
          ["Sampling", run.heap?.sampled ? SAMPLED : ""],
          ["Use", run.native && run.heap?.biography ? TOUCHED : ""],
          ["Page", `Written by hp2report, from Dragnet ${version}. Its address keeps the view.`],
        ]}
      />
      <h2>Keys</h2>
      <Facts
        facts={[
          ["Anywhere", "/ searches. Tab moves between the parts."],
          ["Chart", "← and → pick an instant, by tens with Shift. + and − zoom. Esc undoes."],
          ["Table", "↑ and ↓ move. Enter opens a row. Space keeps it on the chart."],
          ["Flame graph", "Arrows move. Enter zooms in and Esc zooms out."],
        ]}
      />
    </section>
  );
}
