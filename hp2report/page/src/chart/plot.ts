// The axes and curves of a chart, drawn by uPlot. What lies over them is in `time_chart.tsx`.
import uPlot from "uplot";
import type { Gauge, Numbers } from "../data/schema";
import { largest, spanOf, sum } from "../select/columns";
import { showRoundBytes } from "../widgets/format";

export const MARGIN = { top: 24, right: 20, bottom: 26, left: 60 };

/** Leaves room for the peak's label. */
const HEADROOM = 1.1;

export type Form = "stacked" | "share" | "lines";

export interface Curve {
  name: string;
  colour: string;
  values: Numbers;
  /** The band that it stands for, if it is just one. */
  band?: number;
}

export interface Drawing {
  times: Numbers;
  /** From the bottom up. */
  curves: Curve[];
  gauges: (Gauge & { colour: string })[];
  form: Form;
  from: number;
  to: number;
  /** The value at the top, when it is not to follow the data. */
  top?: number;
  /** For what is not bytes. */
  show?: (value: number) => string;
}

export const totalAt = ({ curves }: Drawing, column: number) =>
  sum(curves.map(({ values }) => values[column] ?? 0));

/** How high each curve's upper edge lies. */
export function edgesOf(drawing: Drawing): Numbers[] {
  const { times, curves, form } = drawing;
  if (form === "lines") return curves.map(({ values }) => values);
  let below: Numbers = new Float64Array(times.length);
  const edges = curves.map(({ values }) => (below = below.map((y, at) => y + (values[at] ?? 0))));
  if (form === "stacked") return edges;
  return edges.map((edge) => edge.map((y, column) => y / ((below[column] ?? 0) || 1)));
}

export function topOf(drawing: Drawing, edges = edgesOf(drawing)): number {
  if (drawing.form === "share") return 1;
  const highestOf = (times: Numbers, values: Numbers) => {
    const { first, end } = spanOf(times, drawing.from, drawing.to);
    return largest(values.subarray(first, end));
  };
  const tops = [
    ...edges.map((edge) => highestOf(drawing.times, edge)),
    ...drawing.gauges.map(({ times, bytes }) => highestOf(times, bytes)),
  ];
  return drawing.top ?? (HEADROOM * largest(tops) || 1);
}

export interface Frame {
  width: number;
  height: number;
  top: number;
}

export function plot(parent: HTMLElement, drawing: Drawing, edges: Numbers[], frame: Frame): uPlot {
  const { curves, gauges, form, from, to } = drawing;
  const style = getComputedStyle(parent);
  const colour = (name: string) => style.getPropertyValue(name);
  const axis: uPlot.Axis = {
    stroke: colour("--muted"),
    font: `11px ${style.fontFamily}`,
    grid: { stroke: colour("--grid"), width: 1 },
    ticks: { show: false },
  };
  const showY =
    form === "share"
      ? (share: number) => `${Math.round(100 * share)}%`
      : (drawing.show ?? showRoundBytes);
  const common: uPlot.Series = { points: { show: false }, spanGaps: true };
  const curveSeries = ({ colour: name }: Curve): uPlot.Series =>
    form === "lines"
      ? { ...common, stroke: colour(name), width: 2 }
      : { ...common, fill: colour(name), stroke: colour("--seam"), width: 0.75 };

  // A lone census has no width, so it is drawn across the chart.
  const lone = drawing.times.length === 1;
  const times = lone ? [from, to] : drawing.times;
  const heights = edges.map((edge) => (lone ? [...edge, ...edge] : edge));
  // Each area is filled down to the axis, so the highest is painted first.
  const tables = [[times, ...heights.reverse()], ...gauges.map((each) => [each.times, each.bytes])];

  return new uPlot(
    {
      width: frame.width,
      height: frame.height,
      padding: [MARGIN.top, MARGIN.right, 0, 0],
      pxAlign: false,
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: [from, to] }, y: { range: [0, frame.top] } },
      axes: [
        {
          ...axis,
          size: MARGIN.bottom,
          space: 80,
          grid: { show: false },
          values: (_, ticks) => ticks.map((time) => `${+time.toPrecision(10)} s`),
        },
        { ...axis, size: MARGIN.left, space: 40, values: (_, ticks) => ticks.map(showY) },
      ],
      series: [
        {},
        ...curves.map(curveSeries).reverse(),
        ...gauges.map((each) => ({
          ...common,
          stroke: colour(each.colour),
          width: 1.5,
          dash: [5, 3],
        })),
      ],
    },
    (gauges.length > 0
      ? uPlot.join(tables as uPlot.AlignedData[])
      : tables[0]) as uPlot.AlignedData,
    parent,
  );
}
