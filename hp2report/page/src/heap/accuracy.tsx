import { STATES, type Heap } from "../data/schema";
import type { Place } from "../select/place";
import type { Ranking } from "../select/ranking";
import { showCount, showShare } from "../widgets/format";

/** The options that make hp2report analyse just what is on show, if there are any. */
export function optionsFor({ grouping, focus }: Ranking, place: Place): string | undefined {
  if (place.find || focus.instant !== undefined) return undefined;
  const options = [`--by ${grouping.view.name}`];
  if (grouping.states.length < STATES.length) options.push(`--only ${grouping.states.join()}`);
  if (focus.zoomed && place.from !== undefined) options.push(`--from ${place.from}`);
  if (focus.zoomed && place.to !== undefined) options.push(`--to ${place.to}`);
  return options.join(" ");
}

/** Stands under figures that the page worked out, if it does not hold the whole heap. */
export function Accuracy({ heap, options }: { heap: Heap; options?: string }) {
  const { times, censuses, precision } = heap;
  const losses = [
    times.length < censuses && `${showCount(times.length)} of ${showCount(censuses)} censuses`,
    precision > 0 && `sizes rounded by up to ${showShare(2 ** -precision)}`,
  ].filter(Boolean);
  if (losses.length === 0) return null;
  return (
    <p class="accuracy" role="note">
      Approximate: worked out from {losses.join(", with ")}.
      {options && [" For exact figures, run hp2report with ", <code>{options}</code>]}
    </p>
  );
}
