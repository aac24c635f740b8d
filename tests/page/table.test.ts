import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { describe, it } from "node:test";
import { visit } from "./support/browser";
import { count, eventlog, hpFile, serverSites, type Site } from "./support/profiles";
import {
  assertAgrees,
  assertNear,
  drag,
  legendOf,
  namesOf,
  press,
  rangeOptions,
  rowCount,
  rowsOf,
  textsOf,
} from "./support/reading";
import { save, summary, writePage } from "./support/tools";

const log = save("server.eventlog", eventlog(serverSites(), 100));
const server = writePage(log);

describe("the table", () => {
  it("switches view without another run", () =>
    visit(server, async (page) => {
      for (const view of ["module", "type", "closure-type", "site"]) {
        await page.getByLabel("Heap by").selectOption(view);
        await assertAgrees(page, summary(log, "--by", view));
      }
      assert.equal(await page.getByRole("note").count(), 0);
    }));

  it("searches names and locations, and the chart follows", () =>
    visit(server, async (page) => {
      await page.keyboard.type("/part2.hs");
      await assertAgrees(page, summary(log, "--match", "Part2.hs"), { trends: false });
      assert.equal((await legendOf(page))[0], "steady2");
      await page.keyboard.type("?");
      assert.deepEqual(await textsOf(page, ".empty"), ["Nothing matches."]);
    }));

  it("sorts by a column, either way", () =>
    visit(server, async (page) => {
      await press(page, "Site");
      assert.deepEqual((await namesOf(page)).slice(0, 3), ["burst", "sessions", "steady0"]);
      await press(page, /^Site/);
      assert.equal((await namesOf(page))[0], "steady9");
      await press(page, "Average");
      assert.equal((await namesOf(page))[0], "steady0");
    }));

  it("is worked by keys", () =>
    visit(server, async (page) => {
      const table = page.getByRole("grid");
      for (const key of ["End", "ArrowUp", "Space", "Enter"]) await table.press(key);
      assert.deepEqual(await textsOf(page, ".detail h2"), ["steady28"]);
      assert((await legendOf(page)).includes("steady28"));
    }));

  it("holds only the rows in sight of 100,000 bands", () => {
    const sites = count(100_000).map((site) => ({
      name: `band${site}`,
      bytesAt: (census: number) => 8 * (site + census + 1),
    }));
    return visit(writePage(save("wide.hp", hpFile(sites, 4))), async (page) => {
      assert.equal(await rowCount(page), 100_000);
      await page.getByRole("grid").press("End");
      const rows = await rowsOf(page);
      assert(rows.length < 40);
      assert.deepEqual([rows.at(-1)?.name, rows.at(-1)?.figures.peak], ["band0", 32]);
      await page.getByRole("searchbox").fill("band5432");
      assert.equal((await namesOf(page)).length, 11);
    });
  });
});

describe("a heap too large to hold whole", () => {
  const noise = (site: number, census: number) =>
    ((site * 7919 + census * census * 104729) % 1009) / 1009;
  const sites = count(800).map((site): Site => ({
    name: `band${site}`,
    bytesAt: (census) => Math.floor((2e7 / (site + 1)) * (0.9 + 0.2 * noise(site, census))),
  }));
  // It rises as band0 dips, so the total does not give it away.
  const [first, ...others] = sites;
  const dipping: Site = {
    name: "band0",
    bytesAt: (census) => (census === 777 ? 0 : (first?.bytesAt(census) ?? 0)),
  };
  const spike: Site = { name: "spike", bytesAt: (census) => (census === 777 ? 12_345_678 : 0) };
  const large = save("large.hp", hpFile([dipping, spike, ...others], 2500));
  const path = writePage(large);

  it("opens on exact figures", () =>
    visit(path, async (page) => {
      await assertAgrees(page, summary(large));
      assert.equal(await page.getByRole("note").count(), 0);
    }));

  it("keeps a spike, and says that a range's figures are approximate", () =>
    visit(path, async (page) => {
      await drag(page, 0.2, 0.5);
      const options = await rangeOptions(page);
      assert.match(
        (await textsOf(page, "[role=note]")).join(),
        new RegExp(`^Approximate.* of 2,500 censuses.*0.4%.*${options.join(" ")}`),
      );
      const { top } = summary(large, ...options);
      for (const { name, figures } of await rowsOf(page)) {
        assertNear(
          figures.peak,
          top.find((band) => band.name === name)?.peak_bytes ?? 0,
          0.02,
          name,
        );
      }
      await page.goto(`${page.url()}&at=77.8`);
      const [highest] = await rowsOf(page);
      assert.equal(highest?.name, "spike");
      assertNear(highest.figures.at, 12_345_678, 2 ** -8);
    }));

  it("makes a page of bounded size", () => {
    assert(statSync(path).size < 3e6);
    assert(statSync(server).size < 400e3);
  });
});
