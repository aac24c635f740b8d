// The call stacks under which a band's bytes were allocated.
import type { Stacks } from "../data/schema";
import { sum, weighted } from "../select/columns";
import type { Ranking } from "../select/ranking";
import { Location } from "../widgets/cells";
import { showCount, showShare } from "../widgets/format";

const MOST_STACKS = 20;
const MOST_FRAMES = 200;

/** Stacks with their byte-seconds, or their bytes at an instant, largest first. */
function stacksOf({ grouping, focus }: Ranking, band: number): [stack: number, amount: number][] {
  const amounts = new Map<number, number>();
  grouping.forEachPart((owner, series, _, plane) => {
    const stack = grouping.layer.stackOf?.[series] ?? -1;
    if (owner !== band || stack < 0) return;
    const amount =
      focus.instant === undefined
        ? weighted(plane.row(series), grouping.heap.weights, focus.span)
        : plane.at(series, focus.instant);
    if (amount > 0) amounts.set(stack, (amounts.get(stack) ?? 0) + amount);
  });
  return [...amounts].sort(([, a], [, b]) => b - a);
}

/** Cost centres, innermost first. */
function framesOf({ parent, centre }: Stacks, stack: number): number[] {
  const frames = [];
  for (let at = stack; at >= 0 && frames.length < MOST_FRAMES; at = parent[at] ?? -1) {
    frames.push(centre[at] ?? 0);
  }
  return frames.length > 1 && frames.at(-1) === centre[0] ? frames.slice(0, -1) : frames;
}

export function BandStacks(props: { stacks: Stacks; ranking: Ranking; band: number }) {
  const { names, locations } = props.stacks.centres;
  const found = stacksOf(props.ranking, props.band);
  const whole = sum(found.map(([, amount]) => amount));
  if (found.length === 0) return null;
  return (
    <section class="stacks" aria-label="Stacks">
      <h3>Allocated under {showCount(found.length, "stack")}</h3>
      {found.slice(0, MOST_STACKS).map(([stack, amount], position) => {
        const frames = framesOf(props.stacks, stack);
        return (
          <details key={stack} open={position === 0}>
            <summary>
              <b>{showShare(amount, whole)}</b>{" "}
              {frames
                .slice(0, 8)
                .map((centre) => names[centre])
                .join(" ‹ ")}
            </summary>
            <ol>
              {frames.map((centre, depth) => (
                <li key={depth}>
                  <span class="name" title={names[centre]}>
                    {names[centre]}
                  </span>
                  <Location location={locations[centre]} />
                </li>
              ))}
            </ol>
          </details>
        );
      })}
      {found.length > MOST_STACKS && <p class="hint">The flame graph has the rest.</p>}
    </section>
  );
}
