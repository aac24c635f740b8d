import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Page } from "playwright-core";
import { settle, visit } from "./support/browser";
import { eventlog, HEAP_SIZE, serverSites } from "./support/profiles";
import {
  assertAgrees,
  chartTop,
  drag,
  legendOf,
  namesOf,
  placeOf,
  plot,
  pointAt,
  press,
  rangeOptions,
  row,
  rowCount,
  rowsOf,
  swipe,
  textsOf,
} from "./support/reading";
import { save, summary, writePage } from "./support/tools";

const sites = serverSites();
const log = save(
  "server.eventlog",
  eventlog(sites, 100, [
    [2, "warm"],
    [6.5, "reindex"],
  ]),
);
const server = writePage(log);

/** Whether the chart is painted, at a fraction across and up, in the colour of a legend's entry. */
async function isPainted(page: Page, across: number, up: number, name: string): Promise<boolean> {
  await settle(page);
  const swatch = page.locator(".figure .legend li", { hasText: name }).locator(".swatch");
  const colour = await swatch.evaluate((element) => getComputedStyle(element).color);
  const pixel = await page.locator(".figure canvas").evaluate(
    (canvas: HTMLCanvasElement, [x, y]) => {
      const box = canvas.getBoundingClientRect();
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy?.drawImage(canvas, Math.round(box.x - x), Math.round(box.y - y));
      return [...(copy?.getImageData(0, 0, 1, 1).data ?? [])];
    },
    await pointAt(page, across, up),
  );
  return colour === `rgb(${pixel.slice(0, 3).join(", ")})`;
}

describe("the first screen", () => {
  it("has the findings, the chart with its peak and markers, and the table", () =>
    visit(server, async (page) => {
      const expected = summary(log);
      assert.deepEqual(
        await textsOf(page, ".finding .text"),
        expected.findings.map(({ text }) => text),
      );
      assert.deepEqual(await textsOf(page, ".point"), ["Peak 46.4 MB at 7.10 s"]);
      assert.deepEqual(await textsOf(page, ".marker"), ["warm", "reindex"]);
      await assertAgrees(page, expected);
      assert(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
    }));

  it("does not hide a spike in OTHER", () =>
    visit(server, async (page) => {
      assert.equal((await legendOf(page))[0], "burst");
      assert(await isPainted(page, 0.71, 0.2, "burst"));
      assert(await isPainted(page, 0.3, 0.04, "steady0"));
    }));
});

describe("a finding", () => {
  it("of a leak shows that band alone, with its detail, until it is pressed again", () =>
    visit(server, async (page) => {
      await press(page, /^leak.*sessions/);
      assert.deepEqual(await legendOf(page), ["sessions"]);
      assert.deepEqual(await textsOf(page, ".detail h2"), ["sessions"]);
      assert.match((await textsOf(page, "[aria-selected=true]")).join(), /sessionsLeak/);
      assert((await textsOf(page, ".detail dd")).includes("+40.0 kB/s"));
      assert((await chartTop(page)) < 500e3);
      await press(page, /^leak.*sessions/);
      assert.deepEqual(await placeOf(page), {});
    }));

  it("of the peak ranks the bands at that moment", () =>
    visit(server, async (page) => {
      await press(page, /^peak/);
      assert.deepEqual(await textsOf(page, "[aria-sort]"), ["At the instant"]);
      assert.equal((await rowsOf(page))[0]?.figures.at, 30e6);
    }));
});

describe("the chart", () => {
  it("zooms on a drag, ranks again, and goes back", () =>
    visit(server, async (page) => {
      await drag(page, 0.62, 0.23);
      await assertAgrees(page, summary(log, ...(await rangeOptions(page))));
      assert(!(await legendOf(page)).includes("burst"));
      assert((await chartTop(page)) < 20e6);
      await page.goBack();
      assert.equal((await namesOf(page))[0], "burst");
    }));

  it("widens a range that holds no census", () =>
    visit(server, async (page) => {
      await drag(page, 0.3, 0.33);
      await drag(page, 0.4, 0.45);
      await assertAgrees(page, summary(log, ...(await rangeOptions(page))));
      await page.mouse.dblclick(...(await pointAt(page, 0.5)));
      assert.deepEqual(await placeOf(page), {});
    }));

  it("ranks for an instant on a click", () =>
    visit(server, async (page) => {
      await page.mouse.click(...(await pointAt(page, 0.4)));
      assert.deepEqual(await placeOf(page), { at: "4" });
      const expected = sites
        .map(({ name, bytesAt }) => ({ name, at: bytesAt(39) }))
        .sort((a, b) => b.at - a.at);
      const rows = (await rowsOf(page)).map(({ name, figures }) => ({ name, at: figures.at }));
      assert.deepEqual(rows, expected.slice(0, rows.length));
    }));

  it("names the figures and the phase under the pointer", () =>
    visit(server, async (page) => {
      await page.mouse.move(...(await pointAt(page, 0.71, 0.2)));
      assert.deepEqual(await textsOf(page, ".tooltip .strong"), ["7.10 s46.4 MB", "burst30.0 MB"]);
      assert.deepEqual(await textsOf(page, ".tooltip p"), ["reindex"]);
    }));

  it("opens OTHER, again and again", () =>
    visit(server, async (page) => {
      await press(page, "OTHER (24 bands)");
      assert.equal((await legendOf(page))[0], "steady7");
      assert.equal(await rowCount(page), 24);
      await press(page, "OTHER (16 bands)");
      assert.equal((await legendOf(page)).at(-1), "OTHER (8 bands)");
      await press(page, /^Inside OTHER/);
      assert.equal((await legendOf(page))[0], "burst");
    }));

  it("takes any row, beside the others or alone", () =>
    visit(server, async (page) => {
      await row(page, "steady9").getByRole("button").click();
      assert.deepEqual((await legendOf(page)).slice(-2), ["steady9", "OTHER (24 bands)"]);
      await press(page, "Pinned only");
      assert.deepEqual(await legendOf(page), ["steady9"]);
    }));

  it("draws shares and lines", () =>
    visit(server, async (page) => {
      await press(page, "Share");
      assert(await isPainted(page, 0.3, 0.95, "OTHER"));
      await press(page, "Lines");
      assert.equal(await chartTop(page), 1.1 * 30e6);
      assert(!(await isPainted(page, 0.3, 0.11, "steady0")));
    }));

  it("shows the heap's size beside its live data", () =>
    visit(server, async (page) => {
      await press(page, "Heap size");
      assert.equal((await legendOf(page)).at(-1), "Heap size");
      assert.equal(await chartTop(page), 1.1 * HEAP_SIZE);
    }));

  it("starts as --bands, --sort and --y-axis ask", () =>
    visit(writePage(log, "--bands", "2", "--sort", "gradient", "--y-axis", "50M"), async (page) => {
      assert.deepEqual((await legendOf(page)).slice(1), [
        (await namesOf(page))[1],
        "OTHER (30 bands)",
      ]);
      assert((await legendOf(page)).includes("sessions"));
      assert((await chartTop(page)) >= 50e6 && (await chartTop(page)) < 53e6);
    }));

  it("is worked by keys", () =>
    visit(server, async (page) => {
      const placeAfter = async (key: string) => {
        await plot(page).press(key);
        return placeOf(page);
      };
      assert.deepEqual(await placeAfter("ArrowLeft"), { at: "7" });
      assert.deepEqual(await placeAfter("Shift+ArrowLeft"), { at: "6" });
      assert.deepEqual(await placeAfter("+"), { from: "3", to: "8" });
      assert.deepEqual(await placeAfter("Escape"), {});
    }));
});

describe("the address", () => {
  it("brings the same view back", () =>
    visit(server, async (page) => {
      await page.getByLabel("Heap by").selectOption("module");
      await drag(page, 0.1, 0.5);
      await press(page, "Share");
      await page.getByRole("searchbox").fill("part");
      await row(page, "Part1").click();
      const before = await textsOf(page, "main");
      await page.reload();
      assert.deepEqual(await textsOf(page, "main"), before);
      assert.deepEqual(await textsOf(page, ".choice [aria-pressed=true]"), ["Share"]);
    }));

  it("may hold nonsense", () =>
    visit(server, (page) => assertAgrees(page, summary(log)), {
      fragment:
        "#tab=x&by=__proto__&only=no&from=9&to=1&at=NaN&band=999&pins=999,-1,a&solo=1&sort=pin&form=%",
    }));
});

describe("the look", () => {
  const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

  const background = (page: Page) =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor);

  it("is dark when the system is, until the reader says otherwise", () =>
    visit(
      server,
      async (page) => {
        assert.equal(await background(page), "rgb(15, 18, 24)");
        assert(await isPainted(page, 0.71, 0.2, "burst"));
        await press(page, "Use the light theme");
        assert(await isPainted(page, 0.71, 0.2, "burst"));
        assert.equal(await background(page), "rgb(243, 244, 246)");
      },
      { colorScheme: "dark" },
    ));

  it("fits a phone, where a finger zooms", () =>
    visit(
      server,
      async (page) => {
        await plot(page).scrollIntoViewIfNeeded();
        await swipe(page, [0.2], [0.4], [0.6]);
        assert.equal((await rangeOptions(page)).length, 4);
        await row(page, "steady0").tap();
        assert.deepEqual(await textsOf(page, ".detail h2"), ["steady0"]);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
      },
      PHONE,
    ));

  it("scrolls under a finger that moves up the chart", () =>
    visit(
      server,
      async (page) => {
        await plot(page).scrollIntoViewIfNeeded();
        const before = await page.evaluate(() => scrollY);
        await swipe(page, [0.5, 0.1], [0.55, 0.4], [0.55, 0.6], [0.55, 0.9]);
        await page.waitForFunction((start) => scrollY > start + 50, before);
        assert.equal((await placeOf(page)).from, undefined);
      },
      PHONE,
    ));
});
