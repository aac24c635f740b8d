// A flame graph, root at the top. Frames are elements, so that keys and screen readers reach them.
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { percent } from "../chart/annotations";
import { largest } from "../select/columns";
import { showShare } from "../widgets/format";
import { onKeys } from "../widgets/hooks";
import { css } from "../widgets/palette";
import type { Frame, Tree } from "./tree";

const LEVEL_HEIGHT = 21;
const LEAST_LABELLED = 0.02;
const MOST_CALLERS_NAMED = 30;
const TINTS = 6;

function tintOf(text: string): string {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) % 9973;
  return `--flame-${hash % TINTS}`;
}

interface Props {
  tree: Tree;
  root: number;
  show: (amount: number) => string;
  /** By default a frame's colour stands for its module. */
  colourOf?: (stack: number) => string;
  /** When given, the other frames fade. */
  isMarked?: (centre: number) => boolean;
  onZoom: (stack: number) => void;
}

export function Flame({ tree, root, show, colourOf, isMarked, onZoom }: Props) {
  const id = useId();
  const { centre, centres } = tree.stacks;
  const frames = useMemo(() => tree.layOut(root), [tree, root]);
  const [cursor, setCursor] = useState(root);
  const here =
    frames.find(({ stack }) => stack === cursor) ?? frames.find(({ stack }) => stack === root);
  const rootDepth = frames.findIndex(({ stack }) => stack === root);

  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroller.current?.scrollTo(0, (rootDepth - 2) * LEVEL_HEIGHT), [root]);

  const moveTo = (frame?: Frame) => {
    if (!frame) return;
    setCursor(frame.stack);
    document.getElementById(`${id}-${frame.stack}`)?.scrollIntoView({ block: "nearest" });
  };
  const beside = (step: number) => {
    const frame = here && frames[frames.indexOf(here) + step];
    return frame?.depth === here?.depth ? frame : undefined;
  };
  const keys = onKeys({
    ArrowUp: () => moveTo(frames.find(({ stack }) => stack === here?.above)),
    ArrowDown: () => moveTo(frames.find(({ above }) => above === here?.stack)),
    ArrowLeft: () => moveTo(beside(-1)),
    ArrowRight: () => moveTo(beside(1)),
    Enter: () => onZoom(here?.stack ?? 0),
    Escape: () => onZoom(0),
  });

  if (tree.total(0) === 0) return <p class="empty">There is nothing to show here.</p>;
  const levels = 1 + largest(frames.map(({ depth }) => depth));
  return (
    <div
      ref={scroller}
      class="flame"
      role="tree"
      aria-label="Flame graph"
      aria-activedescendant={`${id}-${here?.stack ?? 0}`}
      tabIndex={0}
      onKeyDown={keys}
    >
      <div style={{ height: levels * LEVEL_HEIGHT }}>
        {frames.map(({ stack, folded, depth, left, width }) => {
          const own = centre[stack] ?? 0;
          const [name, module] = [centres.names[own] ?? "", centres.modules[own] ?? ""];
          const callers = folded.map((caller) => centres.names[centre[caller] ?? 0]);
          const amount = `${show(tree.total(stack))}, ${showShare(tree.total(stack), tree.total(0))}`;
          const faded = isMarked
            ? ![...folded, stack].some((each) => isMarked(centre[each] ?? 0))
            : depth < rootDepth;
          return (
            <div
              key={stack}
              id={`${id}-${stack}`}
              role="treeitem"
              aria-level={depth + 1}
              class={`frame${folded.length > 0 ? " folded" : ""}${faded ? " faded" : ""}${stack === here?.stack ? " cursor" : ""}`}
              title={[[...callers, name].join(" › "), amount, module, centres.locations[own]]
                .filter(Boolean)
                .join("\n")}
              data-value={tree.total(stack)}
              style={{
                top: depth * LEVEL_HEIGHT,
                left: percent(left),
                width: percent(width),
                "--colour": css(colourOf?.(stack) ?? tintOf(module || name)),
              }}
              onClick={() => onZoom(stack)}
            >
              {width >= LEAST_LABELLED && (
                <>
                  <b>{name}</b> <span>{amount}</span>
                  {folded.length > 0 && (
                    <i> ‹ {callers.reverse().slice(0, MOST_CALLERS_NAMED).join(" ‹ ")}</i>
                  )}
                </>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
