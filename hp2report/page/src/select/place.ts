// Everything that the reader has chosen, which is kept in the URL's fragment. The URL may have been
// edited, so whoever uses a name or an index checks it against the data.
import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";

const TEXTS = ["run", "tab", "by", "only", "form", "find", "sort", "metric", "theme"] as const;
const TIMES = ["from", "to", "at"] as const;
const INDICES = ["band", "other", "frame", "frameAfter", "finding"] as const;
const FLAGS = ["solo", "gauges", "reverse"] as const;

export type Place = Partial<
  Record<(typeof TEXTS)[number], string> &
    Record<(typeof TIMES)[number] | (typeof INDICES)[number], number> &
    Record<(typeof FLAGS)[number], boolean> & { pins: number[] }
>;

/** Changes some of the place. "replace" adds no step to the browser's history. */
export type Go = (change: Place, history?: "replace") => void;

export interface Navigation {
  place: Place;
  go: Go;
}

const isIndex = (text: string) => /^\d+$/.test(text);

function parse(fragment: string): Place {
  const given = new URLSearchParams(fragment.slice(1));
  const text = (key: string) => given.get(key) ?? "";
  const place: Place = {};
  for (const key of TEXTS) if (text(key)) place[key] = text(key);
  for (const key of TIMES) if (text(key) && isFinite(+text(key))) place[key] = +text(key);
  for (const key of INDICES) if (isIndex(text(key))) place[key] = +text(key);
  for (const key of FLAGS) if (given.has(key)) place[key] = true;
  if (text("pins")) place.pins = [...new Set(text("pins").split(",").filter(isIndex).map(Number))];
  return place;
}

function spell(place: Place): string {
  const given = new URLSearchParams();
  for (const [key, value] of Object.entries<Place[keyof Place]>(place)) {
    if (value === undefined || value === false || String(value) === "") continue;
    given.set(key, value === true ? "1" : String(value));
  }
  return `#${given.toString().replaceAll("%2C", ",")}`;
}

/** The change that leaves nothing of `place` but the theme and the run. */
export function cleared(place: Place): Place {
  const nothing = Object.fromEntries(Object.keys(place).map((key) => [key, undefined]));
  return { ...nothing, theme: place.theme, run: place.run };
}

export function useNavigation(): Navigation {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = () => setFragment(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  // Browsers refuse a burst of changes to the address, so the page does not read its own back.
  const latest = useRef(fragment);
  latest.current = fragment;
  const go = useCallback<Go>((change, how) => {
    const next = spell({ ...parse(latest.current), ...change });
    if (next === (latest.current || "#")) return;
    setFragment((latest.current = next));
    history[how === "replace" ? "replaceState" : "pushState"](null, "", next);
  }, []);
  return useMemo(() => ({ place: parse(fragment), go }), [fragment, go]);
}
