import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { visit } from "./support/browser";
import { assertNear, drag, press, rangeOptions, rowsOf, textsOf } from "./support/reading";
import { inCorpus, json, needsCorpus, run, writePage } from "./support/tools";

interface Parallel {
  sparks: { converted: number };
  capabilities: { running: number }[];
  conjunctions: { name: string; runs: number; speed_up: number; barrier_wait: number }[];
}

const figuresIn = (page: Page, selector: string) =>
  page
    .locator(`${selector} data`)
    .evaluateAll((all: HTMLDataElement[]) => all.map(({ value }) => Number(value)));

const agrees = (log: string) =>
  visit(writePage(log), async (page) => {
    const { sparks, capabilities, conjunctions } = (json(log) as { parallel: Parallel }).parallel;
    await press(page, "Activity");
    const rows = await rowsOf(page);
    assert(rows.length > 0 && rows.length === conjunctions.length);
    conjunctions.forEach(({ name, runs, speed_up, barrier_wait }, position) => {
      assert.deepEqual([rows[position]?.name, rows[position]?.figures.runs], [name, runs]);
      assertNear(rows[position]?.figures.speedUp, speed_up);
      assertNear(rows[position]?.figures.barrierWait, barrier_wait);
    });
    assert.deepEqual(await figuresIn(page, "[data-fate=converted]"), [sparks.converted]);
    const running = await figuresIn(page, "[aria-label=Capabilities]");
    capabilities.forEach((capability, position) =>
      assertNear(running[position], capability.running),
    );
    assert.equal((await textsOf(page, ".strip")).length, capabilities.length);

    const strip = () => page.locator(".strip svg").first().getAttribute("viewBox");
    const whole = await strip();
    await drag(page, 0.2, 0.4);
    await rangeOptions(page);
    assert.notEqual(await strip(), whole);
  });

it("shows the closure runtime's capabilities, sparks and conjunctions", () => {
  run("twin-parfib", "34", "+RTS", "-N2", "-l", "-olparfib.eventlog", "-RTS");
  return agrees("parfib.eventlog");
});

it("shows Mercury's", needsCorpus, () => agrees(inCorpus("mandelbrot-mmc-2011-06-14.eventlog")));
