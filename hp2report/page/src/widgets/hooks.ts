import { createContext, type RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export function useSize(element: RefObject<HTMLElement>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return undefined;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = box;
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** A canvas does not follow the style sheet, so it is drawn again when this changes. */
export const Theme = createContext<"light" | "dark">("light");

/** A key handler that runs the action named by the key, in place of the browser's. */
export function onKeys(actions: Partial<Record<string, (event: KeyboardEvent) => void>>) {
  return (event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  };
}

/**
 * Keeps sideways swipes from the browser. One would end in an unseen fling, and Chromium spends the
 * next tap on stopping that.
 */
export function useSidewaysSwipes(element: RefObject<HTMLElement>): void {
  useLayoutEffect(() => {
    let start: Touch | undefined;
    let sideways: boolean | undefined;
    const begin = (event: TouchEvent) => {
      start = event.touches[0];
      sideways = undefined;
    };
    const move = (event: TouchEvent) => {
      const now = event.touches[0];
      if (!start || !now) return;
      sideways ??= Math.abs(now.clientX - start.clientX) > Math.abs(now.clientY - start.clientY);
      if (sideways && event.cancelable) event.preventDefault();
    };
    element.current?.addEventListener("touchstart", begin, { passive: true });
    element.current?.addEventListener("touchmove", move, { passive: false });
  }, [element]);
}
