// Opens a page in Chromium, and fails the test on any error or request that the page makes.
import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch } from "./chromium";

const browser = await launch();
after(() => browser.close());

export type Options = BrowserContextOptions & { fragment?: string };

export async function visit(
  path: string,
  use: (page: Page) => Promise<void>,
  { fragment = "", ...options }: Options = {},
): Promise<void> {
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    offline: true,
    ...options,
  });
  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  const url = pathToFileURL(path).href;
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (!request.url().startsWith(url)) faults.push(`request: ${request.url()}`);
  });
  try {
    await page.goto(url + fragment);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/** Lets the page finish drawing what the last action began. */
export async function settle(page: Page): Promise<void> {
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}
