import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Page } from "playwright-core";
import { visit } from "./support/browser";
import {
  assertAgrees,
  assertNear,
  drag,
  legendOf,
  placeOf,
  press,
  rangeOptions,
  row,
  textsOf,
} from "./support/reading";
import { project, run, summary, writePage } from "./support/tools";

const rootWeight = async (page: Page) =>
  Number(await page.getByRole("treeitem").first().getAttribute("data-value"));

describe("a closure runtime's log", () => {
  const log = "drag.eventlog";
  run("example-drag", "+RTS", "-hr", "-l", `-ol${log}`, "-RTS");
  const path = writePage(log, "--by", "site", "--source", project);

  it("gives every view, in any states and range, from one run", () =>
    visit(path, async (page) => {
      const views = await page
        .locator("option")
        .evaluateAll((all: HTMLOptionElement[]) => all.map(({ value }) => value));
      assert(
        ["stack", "module", "type", "biography", "retainer"].every((view) => views.includes(view)),
      );
      const checkViews = async (trends: boolean, ...options: string[]) => {
        for (const view of views) {
          await page.getByLabel("Heap by").selectOption(view);
          await assertAgrees(page, summary(log, "--by", view, ...options), { trends });
        }
        await page.getByLabel("Heap by").selectOption("site");
      };
      await checkViews(true);
      await press(page, /^Drag.*kept too long/);
      await checkViews(false, "--only", "drag");
      await press(page, /^Use.*needed/);
      await drag(page, 0.02, 0.6);
      await checkViews(false, "--only", "use,drag", ...(await rangeOptions(page)));
    }));

  it("opens in the states that --only names, and still holds the others", () =>
    visit(writePage(log, "--by", "site", "--only", "drag"), async (page) => {
      await assertAgrees(page, summary(log, "--by", "site", "--only", "drag"));
      await press(page, /^Drag.*kept too long/);
      await assertAgrees(page, summary(log, "--by", "site"), { trends: false });
    }));

  it("shows a site's biography, stacks and source", () =>
    visit(path, async (page) => {
      await row(page, "load_readings").click();
      assert((await textsOf(page, ".detail .legend li")).includes("drag: kept too long"));
      assert.match((await textsOf(page, ".stacks summary")).join(), /^100% load_readings/);
      assert.equal((await textsOf(page, ".source [aria-current=true]")).length, 1);
    }));

  it("leads from a finding of the biography view to the site that is to blame", () =>
    visit(writePage(log, "--by", "biography"), async (page) => {
      await press(page, /^drag.*load_readings/);
      assert.equal((await placeOf(page)).by, "site");
      assert.deepEqual(await textsOf(page, ".detail h2"), ["load_readings"]);
      assert((await legendOf(page)).includes("drag: kept too long"));
    }));

  it("weighs stacks by live bytes, waste and allocation", () =>
    visit(path, async (page) => {
      const { peak_bytes, allocated_bytes, top } = summary(log, "--by", "site");
      const total = (figure: (band: (typeof top)[number]) => number) =>
        top.reduce((sum, band) => sum + figure(band), 0);
      await press(page, "Flame graph");
      assert.equal(await rootWeight(page), peak_bytes);
      await press(page, "Waste");
      assertNear(
        await rootWeight(page),
        total((band) => (band.lag ?? 0) + (band.drag ?? 0) + (band.void ?? 0)),
      );
      await press(page, "Allocation");
      // A site that no census caught alive is no band, but it has allocated.
      assertNear(await rootWeight(page), allocated_bytes);
    }));
});

describe("a native program's log", () => {
  const log = "bash.eventlog";
  run(
    "dragnet",
    "-o",
    log,
    "-i",
    "0.05",
    "--",
    "bash",
    "-c",
    "for ((i = 0; i < 200000; i++)); do a[i]=$i; done",
  );

  it("shows the error of its estimates, at the peak of any range", () =>
    visit(writePage(log), async (page) => {
      assert.match((await textsOf(page, ".masthead dd"))[0] ?? "", /MB ±/);
      assert.match((await textsOf(page, "[data-column=error]"))[0] ?? "", /^±/);
      await assertAgrees(page, summary(log));
      await drag(page, 0.1, 0.7);
      await assertAgrees(page, summary(log, ...(await rangeOptions(page))), { trends: false });
    }));

  it("shows the error of a change", () =>
    visit(writePage("diff", log, log), async (page) => {
      assert.match((await textsOf(page, "[data-column=error]")).join(), /±/);
    }));
});
