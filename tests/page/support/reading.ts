// Reads and works a page as a person would, and holds it against `hp2report --json`.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { settle } from "./browser";
import type { Summary } from "./tools";

export interface Row {
  name: string;
  location: string;
  /** By the key of the column. */
  figures: Partial<Record<string, number>>;
}

/** The rows in sight, and a few beyond. */
export async function rowsOf(page: Page): Promise<Row[]> {
  await settle(page);
  return page.locator("[role=rowgroup] [role=row]").evaluateAll((rows) =>
    rows.map((row) => ({
      name: row.querySelector(".name")?.textContent ?? "",
      location: row.querySelector(".location")?.getAttribute("title") ?? "",
      figures: Object.fromEntries(
        [...row.querySelectorAll("data")].map((data) => [
          data.parentElement?.dataset.column ?? "",
          Number(data.value),
        ]),
      ),
    })),
  );
}

export const namesOf = async (page: Page) => (await rowsOf(page)).map(({ name }) => name);

export const rowCount = async (page: Page) =>
  Number(await page.getByRole("grid").getAttribute("aria-rowcount")) - 1;

export const row = (page: Page, name: string) =>
  page.getByRole("row").filter({ has: page.getByText(name, { exact: true }) });

export async function textsOf(page: Page, selector: string): Promise<string[]> {
  await settle(page);
  return page.locator(selector).allTextContents();
}

export const legendOf = (page: Page) => textsOf(page, ".figure .legend li");

export const press = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).first().click();

export const plot = (page: Page) => page.locator(".figure .plot").first();

export async function chartTop(page: Page): Promise<number> {
  await settle(page);
  return Number(await plot(page).getAttribute("data-top"));
}

/** A point on the chart, from fractions of its width and of its height above the axis. */
export async function pointAt(
  page: Page,
  across: number,
  up = 0.5,
): Promise<[x: number, y: number]> {
  const box = await plot(page).boundingBox();
  assert(box);
  return [box.x + across * box.width, box.y + (1 - up) * box.height];
}

export async function drag(page: Page, from: number, to: number): Promise<void> {
  await page.mouse.move(...(await pointAt(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, to)), { steps: 3 });
  await page.mouse.up();
  await settle(page);
}

/** Moves a finger through points on the chart, given as to `pointAt`. */
export async function swipe(page: Page, ...path: [across: number, up?: number][]): Promise<void> {
  const points = await Promise.all(path.map(([across, up]) => pointAt(page, across, up)));
  const touch = await page.context().newCDPSession(page);
  for (const [index, [x, y]] of points.entries()) {
    const type = index === 0 ? "touchStart" : "touchMove";
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
  }
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

export async function placeOf(page: Page): Promise<Partial<Record<string, string>>> {
  await settle(page);
  return Object.fromEntries(new URLSearchParams(await page.evaluate(() => location.hash.slice(1))));
}

/** The options that select the page's range. */
export async function rangeOptions(page: Page): Promise<string[]> {
  const { from, to } = await placeOf(page);
  assert(from && to, "the page is zoomed");
  return ["--from", from, "--to", to];
}

export function assertNear(
  actual: number | undefined,
  expected: number,
  tolerance = 1e-6,
  what = "",
): void {
  const close =
    actual !== undefined &&
    Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected));
  assert(close, `${what} ${String(actual)} is not ${expected}`);
}

/**
 * The table has the summary's bands, largest first, with its figures. Trends can differ once bytes
 * are filtered, since hp2report then judges afresh where the teardown begins.
 */
export async function assertAgrees(
  page: Page,
  { top, leaks }: Summary,
  { trends = true } = {},
): Promise<void> {
  const rows = await rowsOf(page);
  const bands = top
    .filter((band) => band.peak_bytes > 0)
    .sort((a, b) => b.peak_bytes - a.peak_bytes);
  assert.equal(await rowCount(page), bands.length);
  assert(rows.length >= Math.min(bands.length, 10));
  const seconds: number[] = [];
  rows.forEach(({ name, location, figures }, position) => {
    const band = bands.find(
      (band) =>
        band.name === name &&
        (band.location ?? "") === location &&
        band.peak_bytes === figures.peak,
    );
    assert(band, `no band ${name} peaks at ${String(figures.peak)}`);
    assert.equal(figures.peak, bands[position]?.peak_bytes);
    assert.equal(figures.at, band.bytes_at_peak, `${name} at the peak`);
    // Only hp2report judges leaks, whose trend is that of their floor.
    if (trends && !leaks.some((leak) => leak.name === name))
      assertNear(figures.trend, band.bytes_per_second, 1e-3, `${name}'s trend`);
    if (band.error_at_peak) assertNear(figures.error, band.error_at_peak, 1e-3, `${name}'s error`);
    if (band.lag !== undefined) {
      assertNear(
        figures.waste,
        Math.max(band.lag, band.drag ?? 0, band.void ?? 0),
        1e-4,
        `${name}'s waste`,
      );
    }
    if (band.byte_seconds > 1e3) seconds.push(band.byte_seconds / (figures.mean ?? 0));
  });
  for (const length of seconds)
    assertNear(length, seconds[0] ?? 0, 1e-3, "byte-seconds over the average:");
}
