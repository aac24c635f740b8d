// A chart over time, on which a range or an instant is picked by mouse, finger or keys.
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Numbers, Run } from "../data/schema";
import { nearest, spanOf } from "../select/columns";
import { onKeys, Theme, useSidewaysSwipes, useSize } from "../widgets/hooks";
import { across, Markers, percent, PointLabel, Tooltip } from "./annotations";
import { edgesOf, MARGIN, plot, topOf, totalAt, type Drawing } from "./plot";

const LEAST_DRAG = 5;

export interface Picking {
  /** With no arguments, the whole run. */
  onRange: (from?: number, to?: number) => void;
  onInstant?: (time?: number) => void;
}

interface Props {
  label: string;
  drawing: Drawing;
  markers?: Run["markers"];
  peak?: { column: number; text: string };
  instant?: number;
  picking?: Picking;
}

/** From the bottom left of the plot, as fractions of it. */
interface Point {
  x: number;
  y: number;
}

function pointOf(event: PointerEvent): Point {
  const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
  const x = Math.max(0, Math.min(1, (event.clientX - box.left) / box.width));
  return { x, y: (box.bottom - event.clientY) / box.height };
}

function curveUnder({ curves, form }: Drawing, edges: Numbers[], column: number, y: number) {
  const heights = new Float64Array(edges.map((edge) => edge[column] ?? 0));
  return curves[form === "lines" ? nearest(heights, y) : heights.findIndex((edge) => edge >= y)];
}

function chartKeys({ drawing, peak, instant }: Props, { onRange, onInstant }: Picking) {
  const { times, from, to } = drawing;
  const { first, end } = spanOf(times, from, to);
  const here = instant ?? peak?.column ?? first;
  const moveTo = (column: number) => onInstant?.(times[Math.max(first, Math.min(end - 1, column))]);
  const stride = (event: KeyboardEvent) => (event.shiftKey ? 10 : 1);
  const zoom = (factor: number) => () => {
    const centre = times[here] ?? from;
    onRange(centre + (from - centre) * factor, centre + (to - centre) * factor);
  };
  return onKeys({
    ArrowLeft: (event) => moveTo(here - stride(event)),
    ArrowRight: (event) => moveTo(here + stride(event)),
    Home: () => moveTo(first),
    End: () => moveTo(end - 1),
    "+": zoom(0.5),
    "=": zoom(0.5),
    "-": zoom(2),
    Escape: () => (instant === undefined ? onRange() : onInstant?.()),
  });
}

export function TimeChart(props: Props) {
  const { label, drawing, markers, peak, instant, picking } = props;
  const { times, from, to } = drawing;
  const canvas = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(canvas);
  const theme = useContext(Theme);
  const edges = useMemo(() => edgesOf(drawing), [drawing]);
  const top = useMemo(() => topOf(drawing, edges), [drawing, edges]);
  useLayoutEffect(() => {
    if (!canvas.current || width === 0) return undefined;
    const drawn = plot(canvas.current, drawing, edges, { width, height, top });
    return () => drawn.destroy();
  }, [drawing, edges, top, width, height, theme]);

  const [pointer, setPointer] = useState<Point>();
  const [dragStart, setDragStart] = useState<number>();
  const area = useRef<HTMLDivElement>(null);
  useSidewaysSwipes(area);
  const plotWidth = width - MARGIN.left - MARGIN.right;
  const timeAt = (x: number) => from + x * (to - from);
  const columnAt = (x: number) => {
    const { first, end } = spanOf(times, from, to);
    return first + nearest(times.subarray(first, end), timeAt(x));
  };
  const isDrag = (x: number) => Math.abs(x - (dragStart ?? x)) * plotWidth >= LEAST_DRAG;
  const leave = () => {
    setPointer(undefined);
    setDragStart(undefined);
  };
  const press = (event: PointerEvent) => {
    if (!picking || event.button !== 0) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    setDragStart(pointOf(event).x);
  };
  const release = (event: PointerEvent) => {
    if (dragStart === undefined) return;
    const { x } = pointOf(event);
    const column = columnAt(x);
    if (isDrag(x)) picking?.onRange(timeAt(Math.min(x, dragStart)), timeAt(Math.max(x, dragStart)));
    else picking?.onInstant?.(column === instant ? undefined : times[column]);
    setDragStart(undefined);
  };

  const left = (column: number) => across(drawing, times[column] ?? from);
  const hovered = pointer && !isDrag(pointer.x) ? columnAt(pointer.x) : undefined;
  const peakHeight = peak ? totalAt(drawing, peak.column) / top : 0;
  return (
    <div class="chart">
      <div ref={canvas} class="canvas" />
      <div
        ref={area}
        class={picking ? "plot pickable" : "plot"}
        role={picking ? "application" : "img"}
        aria-label={label}
        data-top={top}
        tabIndex={picking ? 0 : undefined}
        style={MARGIN}
        onKeyDown={picking && chartKeys(props, picking)}
        onPointerDown={press}
        onPointerMove={(event) => setPointer(pointOf(event))}
        onPointerUp={release}
        onPointerLeave={leave}
        onPointerCancel={leave}
        onDblClick={() => picking?.onRange()}
      >
        {markers && <Markers drawing={drawing} markers={markers} width={plotWidth} />}
        {instant !== undefined && <div class="instant" style={{ left: percent(left(instant)) }} />}
        {peak && (
          <PointLabel
            x={left(peak.column)}
            y={drawing.form === "stacked" ? Math.min(1, peakHeight) : undefined}
            text={peak.text}
          />
        )}
        {pointer && dragStart !== undefined && isDrag(pointer.x) && (
          <div
            class="brush"
            style={{
              left: percent(Math.min(dragStart, pointer.x)),
              width: percent(Math.abs(pointer.x - dragStart)),
            }}
          />
        )}
        {pointer && hovered !== undefined && (
          <>
            {times.length > 0 && <div class="rule" style={{ left: percent(left(hovered)) }} />}
            <Tooltip
              drawing={drawing}
              column={hovered}
              time={timeAt(pointer.x)}
              under={curveUnder(drawing, edges, hovered, pointer.y * top)}
              markers={markers}
            />
          </>
        )}
      </div>
    </div>
  );
}
