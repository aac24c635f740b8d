import { Swatch } from "../widgets/controls";
import type { Curve, Drawing } from "./plot";

interface Props {
  drawing: Pick<Drawing, "curves" | "gauges">;
  /** What pressing an entry does, if anything. */
  actionOf?: (curve: Curve) => { title: string; run: () => void } | undefined;
}

export function Legend({ drawing, actionOf }: Props) {
  return (
    <ul class="legend" aria-label="Legend">
      {drawing.curves.map((curve, position) => {
        const action = actionOf?.(curve);
        const entry = [<Swatch colour={curve.colour} />, <span>{curve.name}</span>];
        return (
          <li key={position} class={action && curve.band === undefined ? "opens" : undefined}>
            {action ? (
              <button title={action.title} onClick={action.run}>
                {entry}
              </button>
            ) : (
              entry
            )}
          </li>
        );
      })}
      {drawing.gauges.map(({ name, colour }) => (
        <li key={name}>
          <Swatch colour={colour} dashed />
          <span>{name}</span>
        </li>
      ))}
    </ul>
  );
}
