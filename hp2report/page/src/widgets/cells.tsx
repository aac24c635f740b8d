// Small pictures and figures for a table's cells.
import type { ComponentChildren } from "preact";
import type { Numbers } from "../data/schema";
import { largest } from "../select/columns";
import { shortLocation } from "./format";
import { css } from "./palette";

const SPARK_WIDTH = 120;
const SPARK_HEIGHT = 100;

export interface Spark {
  times: Numbers;
  values: Numbers;
  colour: string;
}

/** SVG points for the line, and for the area under it. Each step across keeps its highest value. */
function outline({ times, values }: Spark, from: number, to: number, top: number) {
  const steps = new Map<number, number>();
  values.forEach((value, column) => {
    const x = Math.round((SPARK_WIDTH * ((times[column] ?? 0) - from)) / (to - from || 1));
    steps.set(x, Math.max(value, steps.get(x) ?? 0));
  });
  if (steps.size === 1) steps.set(SPARK_WIDTH, largest(values));
  const y = (value: number) => Math.round(SPARK_HEIGHT * (1 - value / (top || 1)));
  const xs = [...steps.keys()];
  const line = xs.map((x) => `${x},${y(steps.get(x) ?? 0)}`).join(" ");
  return { line, area: `${line} ${xs.at(-1) ?? 0},${y(0)} ${xs[0] ?? 0},${y(0)}` };
}

/** All the lines share one scale, which starts at zero bytes. */
export function Sparkline({ lines }: { lines: Spark[] }) {
  const from = Math.min(...lines.map(({ times }) => times[0] ?? 0));
  const to = largest(lines.map(({ times }) => times.at(-1) ?? 0));
  const top = largest(lines.map(({ values }) => largest(values)));
  return (
    <svg
      class="spark"
      viewBox={`0 -5 ${SPARK_WIDTH} ${SPARK_HEIGHT + 10}`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {lines.map((line, position) => {
        const points = outline(line, from, to, top);
        return (
          <g key={position} style={{ color: css(line.colour) }}>
            <polygon points={points.area} />
            <polyline points={points.line} />
          </g>
        );
      })}
    </svg>
  );
}

export interface Part {
  colour: string;
  amount: number;
}

/** The parts side by side, in a bar whose full length stands for `whole`. */
export function Bar({ parts, whole, title }: { parts: Part[]; whole: number; title?: string }) {
  const shown = parts.filter(({ amount }) => amount > 0);
  return (
    <span class="bar" title={title}>
      {shown.map(({ colour, amount }) => (
        <span
          key={colour}
          style={{ width: `${(100 * amount) / whole}%`, background: css(colour) }}
        />
      ))}
    </span>
  );
}

/** A number, rounded to read and whole for scripts. */
export function Figure(props: { value: number; children: ComponentChildren; class?: string }) {
  return (
    <data value={props.value} class={props.class}>
      {props.children}
    </data>
  );
}

export function Name(props: { name: string; detail?: string; children?: ComponentChildren }) {
  return (
    <>
      <span class="name" title={props.name}>
        {props.name}
      </span>
      {props.children}
      {props.detail && props.detail !== props.name && (
        <span class="aside" title={props.detail}>
          {props.detail}
        </span>
      )}
    </>
  );
}

export function Location({ location }: { location?: string }) {
  return (
    <span class="location" title={location}>
      {shortLocation(location ?? "")}
    </span>
  );
}
