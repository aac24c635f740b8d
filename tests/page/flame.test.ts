import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { visit } from "./support/browser";
import { count, timeProfile, type Call } from "./support/profiles";
import { namesOf, press, row, rowsOf, textsOf } from "./support/reading";
import { json, save, writePage } from "./support/tools";

const passing = (depth: number, last: Call): Call =>
  count(depth).reduceRight(
    (call, level) => ({ name: `pass${level}`, ticks: 0, bytes: 0, calls: [call] }),
    last,
  );

const profile = save(
  "compiler.prof",
  timeProfile([
    { name: "parse", ticks: 100, bytes: 7000, calls: [{ name: "lookup", ticks: 200, bytes: 0 }] },
    { name: "check", ticks: 250, bytes: 2000, calls: [{ name: "lookup", ticks: 300, bytes: 0 }] },
    passing(50, { name: "emit", ticks: 150, bytes: 1000 }),
  ]),
);
const path = writePage(profile);

describe("a time profile", () => {
  it("opens on a flame graph, with long chains of calls folded", () =>
    visit(path, async (page) => {
      assert.deepEqual(await textsOf(page, ".frame b"), [
        "MAIN",
        "check",
        "parse",
        "emit",
        "lookup",
        "lookup",
      ]);
      assert.match(
        (await textsOf(page, ".frame")).join(),
        /check 550 ms, 55%.*emit 150 ms, 15% ‹ pass49 ‹ pass48/,
      );
      const [whole, check] = await page
        .locator(".frame")
        .evaluateAll((frames) => frames.map((frame) => frame.getBoundingClientRect().width));
      assert.equal(((check ?? 0) / (whole ?? 0)).toFixed(2), "0.55");
      await press(page, "Allocation");
      assert.deepEqual(await textsOf(page, ".frame b"), ["MAIN", "parse", "check", "emit"]);
      assert.equal((await namesOf(page))[0], "parse");
    }));

  it("lists the cost centres as --json does", () =>
    visit(path, async (page) => {
      const { hottest_by_time } = json(profile) as {
        hottest_by_time: { name: string; ticks: number; inherited_ticks: number }[];
      };
      assert.deepEqual(
        (await rowsOf(page))
          .slice(0, 4)
          .map(({ name, figures }) => [name, figures.time, figures["all-time"]]),
        hottest_by_time
          .slice(0, 4)
          .map(({ name, ticks, inherited_ticks }) => [name, ticks, inherited_ticks]),
      );
    }));

  it("zooms by click and by keys, which unfolds the callers", () =>
    visit(path, async (page) => {
      await page.getByRole("treeitem", { name: "emit" }).click();
      assert.equal((await textsOf(page, ".frame")).length, 52);
      for (const key of ["Escape", "ArrowDown", "ArrowRight", "Enter"])
        await page.getByRole("tree").press(key);
      assert.deepEqual(await textsOf(page, ".frame b"), ["MAIN", "parse", "lookup"]);
    }));

  it("marks the frames that match a search or the chosen row", () =>
    visit(path, async (page) => {
      await page.getByRole("searchbox").fill("pass7");
      assert.deepEqual(await textsOf(page, ".frame:not(.faded) b"), ["emit"]);
      await page.getByRole("searchbox").fill("");
      await row(page, "lookup").click();
      assert.deepEqual(await textsOf(page, ".frame:not(.faded) b"), ["lookup", "lookup"]);
    }));
});
