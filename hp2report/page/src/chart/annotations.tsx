// What is written over a chart: markers, the peak, and the figures under the pointer.
import type { Run } from "../data/schema";
import { nearest, spanOf } from "../select/columns";
import { Swatch } from "../widgets/controls";
import { showBytes, showMoment } from "../widgets/format";
import { totalAt, type Curve, type Drawing } from "./plot";

const LEAST_MARKER_GAP = 4;
const LEAST_LABEL_WIDTH = 44;
const MOST_TOOLTIP_ROWS = 12;

export const percent = (fraction: number) => `${100 * fraction}%`;

/** How far across the chart a time lies, from 0 to 1. */
export const across = ({ from, to }: Drawing, time: number) => (time - from) / (to - from);

/** A marker with room for its text gets a line; one in a crowd gets a tick. */
export function Markers(props: { drawing: Drawing; markers: Run["markers"]; width: number }) {
  const { drawing, markers, width } = props;
  const { first, end } = spanOf(markers.times, drawing.from, drawing.to);
  const shown: { x: number; text: string }[] = [];
  for (let marker = first; marker < end; marker++) {
    const x = width * across(drawing, markers.times[marker] ?? 0);
    // Of markers that fall together, the last names the time that follows.
    const last = shown.at(-1);
    const text = markers.texts[marker] ?? "";
    if (last && x - last.x < LEAST_MARKER_GAP) last.text = text;
    else shown.push({ x, text });
  }
  return (
    <>
      {shown.map(({ x, text }, position) => {
        const room = (shown[position + 1]?.x ?? width) - x;
        const labelled = room >= LEAST_LABEL_WIDTH;
        return (
          <div key={x} class={labelled ? "marker labelled" : "marker"} style={{ left: x }}>
            {labelled && <span style={{ maxWidth: room - 6 }}>{text}</span>}
          </div>
        );
      })}
    </>
  );
}

/** Without a height, it names a moment and not a point. */
export function PointLabel({ x, y, text }: { x: number; y?: number; text: string }) {
  const place = { left: percent(x), bottom: y === undefined ? undefined : percent(y) };
  return (
    <div
      class={`point${x > 0.5 ? " leftward" : ""}${y === undefined ? " moment" : ""}`}
      style={place}
    >
      <span>{text}</span>
    </div>
  );
}

interface TooltipProps {
  drawing: Drawing;
  column: number;
  time: number;
  under?: Curve;
  markers?: Run["markers"];
}

export function Tooltip({ drawing, column, time, under, markers }: TooltipProps) {
  const show = drawing.show ?? showBytes;
  const moment = drawing.times[column] ?? time;
  const curves = drawing.curves.filter((curve, at) => at < MOST_TOOLTIP_ROWS || curve === under);
  const phase = markers?.texts[spanOf(markers.times, 0, time).end - 1];
  const x = across(drawing, time);
  return (
    <div class="tooltip" style={x > 0.5 ? { right: percent(1 - x) } : { left: percent(x) }}>
      <div class="strong">
        <span>{showMoment(moment, drawing.to - drawing.from)}</span>
        {curves.length > 0 && <span>{show(totalAt(drawing, column))}</span>}
      </div>
      {curves.reverse().map((curve, position) => (
        <div key={position} class={curve === under ? "strong" : undefined}>
          <Swatch colour={curve.colour} />
          <span>{curve.name}</span>
          <span>{show(curve.values[column] ?? 0)}</span>
        </div>
      ))}
      {drawing.gauges.map(({ name, colour, times, bytes }) => (
        <div key={name}>
          <Swatch colour={colour} dashed />
          <span>{name}</span>
          <span>{show(bytes[nearest(times, moment)] ?? 0)}</span>
        </div>
      ))}
      {phase && <p>{phase}</p>}
    </div>
  );
}
