import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { visit } from "./support/browser";
import { eventlog, serverSites, timeProfile } from "./support/profiles";
import { assertAgrees, legendOf, press, row, rowsOf, textsOf } from "./support/reading";
import { json, save, summary, writePage } from "./support/tools";

describe("a diff of heaps", () => {
  const kept = serverSites()
    .filter(({ name }) => name !== "burst")
    .reverse();
  const mended = kept.map((site) =>
    site.name === "sessions" ? { ...site, bytesAt: () => 4000 } : site,
  );
  const before = save("before.eventlog", eventlog(serverSites(), 100));
  const after = save(
    "after.eventlog",
    eventlog([...mended, { name: "cache", bytesAt: () => 5e6 }], 60),
  );
  const path = writePage("diff", before, after);

  it("draws both runs on one scale, and ranks the changes as --json does", () =>
    visit(path, async (page) => {
      const { changes } = json("diff", before, after) as {
        changes: { name: string; peak_bytes: Record<string, number> }[];
      };
      const rows = await rowsOf(page);
      assert.deepEqual(
        rows.slice(0, 3).map(({ name }) => name),
        ["burst", "cache", "sessions"],
      );
      assert.deepEqual(
        rows.slice(0, 3).map(({ figures }) => figures),
        changes.slice(0, 3).map(({ peak_bytes }) => peak_bytes),
      );
      assert.deepEqual(await textsOf(page, "[role=row] .badge"), ["Gone", "New", "Leak gone"]);
      const tops = await page
        .locator(".plot")
        .evaluateAll((plots) => plots.map((plot) => Number(plot.dataset.top)));
      assert.deepEqual(tops, [1.1 * summary(before).peak_bytes, 1.1 * summary(before).peak_bytes]);
    }));

  it("shows one band alone, from its row or its finding", () =>
    visit(path, async (page) => {
      await row(page, "cache").click();
      assert.deepEqual(await legendOf(page), ["cache"]);
      await press(page, /^fixed.*sessions/);
      assert.deepEqual(await textsOf(page, ".point"), ["Peak 400 kB", "Peak 4.00 kB"]);
    }));

  it("holds each run's own page", () =>
    visit(path, async (page) => {
      await press(page, "Before");
      await assertAgrees(page, summary(before));
      await press(page, "After");
      await assertAgrees(page, summary(after));
    }));
});

it("a diff of time profiles has both flame graphs on one scale", () => {
  const profile = (name: string, ticks: number) =>
    save(
      name,
      timeProfile([
        { name: "parse", ticks: 100, bytes: 80 },
        { name: "check", ticks, bytes: 80 },
      ]),
    );
  return visit(
    writePage("diff", profile("slow.prof", 900), profile("fast.prof", 400)),
    async (page) => {
      const [first] = await rowsOf(page);
      assert.deepEqual([first?.name, first?.figures.change], ["check", -0.5]);
      const [slow = 0, fast = 0] = await page
        .locator(".scaled")
        .evaluateAll((graphs) => graphs.map(({ clientWidth }) => clientWidth));
      assert.equal((fast / slow).toFixed(2), "0.50");
    },
  );
});
