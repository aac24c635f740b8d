import { useMemo } from "preact/hooks";
import { Legend } from "../chart/legend";
import type { Drawing } from "../chart/plot";
import type { Range } from "../chart/range";
import { TimeChart } from "../chart/time_chart";
import type { Run } from "../data/schema";
import type { Ranking } from "../select/ranking";
import { Facts } from "../widgets/controls";
import { Detail, Source } from "../widgets/detail";
import { showBytes, showError, showShare } from "../widgets/format";
import { showTrend } from "./band_columns";
import { BandStacks } from "./band_stacks";
import { bandCurves, biographyCurves } from "./curves";
import { sharesOf, wholeOf } from "./states";

interface Props extends Range {
  run: Run;
  ranking: Ranking;
  band: number;
  colour: string;
  /** Whether the main chart shows the same. */
  repeated: boolean;
  onClose: () => void;
}

export function BandDetail({ run, ranking, band, colour, from, to, repeated, onClose }: Props) {
  const { grouping, focus } = ranking;
  const { heap, view } = grouping;
  const drawing = useMemo((): Drawing => {
    const curves = heap.biography
      ? biographyCurves(grouping, band)
      : bandCurves(grouping, new Map([[band, colour]]), []);
    return { times: heap.times, curves, gauges: [], form: "stacked", from, to };
  }, [grouping, band, colour, from, to]);
  const peakErrors = useMemo(() => grouping.errorsAtOwnPeaks(focus.span), [ranking]);
  const location = view.locations[band] ?? "";
  const whole = wholeOf(sharesOf(ranking.areas, [band]));
  return (
    <Detail
      name={view.names[band] ?? ""}
      location={location}
      about={view.details[band]}
      onClose={onClose}
    >
      <Facts
        facts={[
          ["Own peak", `${showBytes(ranking.peak[band] ?? 0)} ${showError(peakErrors[band])}`],
          [
            focus.instant === undefined ? "At the peak" : "At the instant",
            `${showBytes(ranking.atColumn[band] ?? 0)} ${showError(ranking.error[band])}`,
          ],
          ["Trend", showTrend(ranking, band)],
          [
            view.layer === 0 ? "Wasted" : "Unused or idle",
            whole > 0 ? showShare(ranking.waste(band), whole) : "",
          ],
        ]}
      />
      <Source location={location} />
      <div class={repeated ? "repeated" : undefined}>
        <TimeChart label="This band over time" drawing={drawing} instant={focus.instant} />
        {heap.biography && <Legend drawing={drawing} />}
      </div>
      {run.stacks && <BandStacks stacks={run.stacks} ranking={ranking} band={band} />}
    </Detail>
  );
}
