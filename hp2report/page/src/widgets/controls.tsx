import type { ComponentChildren } from "preact";
import { css } from "./palette";
import type { Navigation } from "../select/place";

export function Swatch({ colour, dashed }: { colour: string; dashed?: boolean }) {
  return <span class={dashed ? "swatch dashed" : "swatch"} style={{ color: css(colour) }} />;
}

interface ChoiceProps<Key> {
  label: string;
  options: readonly (readonly [key: Key, title: string])[];
  chosen: Key;
  onChoose: (key: Key) => void;
  class?: string;
}

export function Choice<Key extends string>(props: ChoiceProps<Key>) {
  return (
    <div class={props.class ?? "choice"} role="group" aria-label={props.label}>
      {props.options.map(([key, title]) => (
        <button key={key} aria-pressed={key === props.chosen} onClick={() => props.onChoose(key)}>
          {title}
        </button>
      ))}
    </div>
  );
}

/** Says what narrows the view, and undoes it when pressed. */
export function Narrowing(props: { onUndo: () => void; children: ComponentChildren }) {
  return (
    <button class="narrowing" title="Undo" onClick={props.onUndo}>
      {props.children}
      <span aria-hidden="true">×</span>
    </button>
  );
}

export function Search({ place, go, what }: Navigation & { what: string }) {
  return (
    <input
      type="search"
      class="search"
      aria-label={`Search ${what}`}
      placeholder={`Search ${what}`}
      spellcheck={false}
      value={place.find ?? ""}
      onInput={(event) => go({ find: event.currentTarget.value, other: undefined }, "replace")}
    />
  );
}

export function Facts({ facts }: { facts: (readonly [term: string, value: string])[] }) {
  const known = facts.filter(([, value]) => value);
  return (
    <dl class="facts">
      {known.map(([term, value]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
