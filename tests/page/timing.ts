// Usage: node timing.js PAGE...
// The browser's half of bench/page: how long each page takes to open and to answer.
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./support/chromium";

const RUNS = 5;

/** Runs in the page from its start. Each time ends when the frame that shows the result is painted. */
async function measure(): Promise<Record<string, number>> {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const timed = async (act: () => void) => {
    await painted();
    const start = performance.now();
    act();
    await painted();
    return performance.now() - start;
  };
  const goTo = (hash: string) => () => {
    history.replaceState(null, "", hash);
    dispatchEvent(new Event("hashchange"));
  };
  while (!document.querySelector("canvas") || !document.querySelector("[aria-rowindex]"))
    await painted();
  const open = performance.now();
  const scrolls = [];
  for (let step = 0; step < 60; step++)
    scrolls.push(await timed(() => document.querySelector(".table")?.scrollBy(0, 300)));
  return {
    open,
    zoom: await timed(goTo("#from=0.3")),
    sort: await timed(goTo("#from=0.3&sort=trend")),
    search: await timed(goTo("#from=0.3&find=step1")),
    view: await timed(goTo("#by=module")),
    scroll: scrolls.reduce((sum, time) => sum + time) / scrolls.length,
  };
}

const browser = await launch();
for (const path of process.argv.slice(2)) {
  const runs: Record<string, number>[] = [];
  while (runs.length < RUNS) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.goto(pathToFileURL(path).href, { waitUntil: "commit" });
    runs.push(await page.evaluate(measure));
    await page.close();
  }
  const medians = Object.keys(runs[0] ?? {}).map((step) => {
    const times = runs.map((run) => run[step] ?? 0).sort((a, b) => a - b);
    return `${step} ${(times[RUNS >> 1] ?? 0).toFixed(0)} ms`;
  });
  console.log(`${basename(path)}: ${medians.join(", ")}`);
}
await browser.close();
