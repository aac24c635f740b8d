// The panel that opens beside a table for one of its rows.
import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import type { Page } from "../data/schema";
import { onKeys } from "./hooks";

export const Sources = createContext<Page["sources"]>({});

export function Source({ location }: { location: string }) {
  const sources = useContext(Sources);
  const excerpt = Object.hasOwn(sources, location) ? sources[location] : undefined;
  if (!excerpt) {
    const unasked = Object.keys(sources).length === 0 && /:\(?\d/.test(location);
    return unasked ? (
      <p class="hint">
        <code>hp2report --source DIR</code> puts the lines of source here.
      </p>
    ) : null;
  }
  return (
    <ol class="source" aria-label="Source" start={excerpt.first}>
      {excerpt.lines.map((text, offset) => (
        <li key={offset} aria-current={excerpt.first + offset === excerpt.line}>
          {text}
        </li>
      ))}
    </ol>
  );
}

interface Props {
  name: string;
  location: string;
  about?: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Detail({ name, location, about, onClose, children }: Props) {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.scrollTo(0, 0), [name, location]);
  return (
    <aside
      ref={panel}
      class="card detail"
      aria-label="Detail"
      onKeyDown={onKeys({ Escape: onClose })}
    >
      <header>
        <h2>{name}</h2>
        <button class="icon" aria-label="Close the detail" onClick={onClose}>
          ×
        </button>
        <p>{[location, about !== name && about].filter(Boolean).join("  ·  ")}</p>
      </header>
      {children}
    </aside>
  );
}
