import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import type { Page } from "playwright-core";
import { visit } from "./support/browser";
import { eventlog, hpFile, serverSites, timeProfile, type Site } from "./support/profiles";
import { assertAgrees, legendOf, namesOf, pointAt, press, row, textsOf } from "./support/reading";
import { inCorpus, needsCorpus, save, scratch, summary, writePage } from "./support/tools";

const steady = (name: string, location?: string): Site => ({ name, location, bytesAt: () => 1000 });

describe("text full of markup", () => {
  const markup = `</script><img src=x onerror=alert(1)><!--"'&amp;@SCRIPT@é`;
  const assertInert = async (page: Page) => assert.equal(await page.locator("img").count(), 0);

  it("stays text in a heap profile", () => {
    save("marked/Main.hs", `${markup}\n`);
    const site = {
      name: markup,
      module: markup,
      type: markup,
      location: "Main.hs:1:1",
      bytesAt: (census: number) => 1e6 * (census + 1),
    };
    const log = save("<img src=x>.eventlog", eventlog([site], 40, [[1, markup]]));
    return visit(writePage(log, "--source", "marked"), async (page) => {
      await press(page, /^leak/);
      await page.mouse.move(...(await pointAt(page, 0.5)));
      for (const part of [
        ".finding",
        ".legend",
        ".marker",
        ".tooltip",
        ".name",
        ".detail h2",
        ".source",
      ]) {
        assert((await textsOf(page, part)).join().includes(markup), part);
      }
      assert.equal(await page.title(), "<img src=x>.eventlog · Dragnet");
      await assertInert(page);
    });
  });

  it("stays text in a flame graph", () =>
    visit(
      writePage(save("marked.prof", timeProfile([{ name: markup, ticks: 5, bytes: 8 }]))),
      async (page) => {
        assert.deepEqual(await textsOf(page, ".frame b"), ["MAIN", markup]);
        await assertInert(page);
      },
    ));

  it("stays text in a diff, with stray bytes spelt out", () => {
    const before = save("before.hp", hpFile([steady(markup)], 3, markup));
    const after = save("after.hp", Buffer.from(hpFile([steady("bad\xff")], 3), "latin1"));
    return visit(writePage("diff", before, after), async (page) => {
      assert.deepEqual((await namesOf(page)).sort(), [markup, "bad\\xff"]);
      await assertInert(page);
    });
  });
});

describe("--source", () => {
  const lines = Array.from({ length: 30 }, (_, line) => `\tline ${line + 1}\r\n`).join("");
  save("project/src/Sessions.hs", lines);
  const secret = save("outside.txt", "not for the page\n");
  symlinkSync(secret, join(scratch, "project/link.txt"));
  const sites = [
    steady("built-elsewhere", "/build/app/src/Sessions.hs:(12,3)-(14,20)"),
    steady("beyond", "src/Sessions.hs:99:1"),
    steady("relative", "../outside.txt:1:1"),
    steady("absolute", `${secret}:1:1`),
    steady("linked", "link.txt:1:1"),
  ];
  const log = save("sources.eventlog", eventlog(sites, 3));

  it("quotes the lines around a site, from that folder alone", () =>
    visit(writePage(log, "--source", "project"), async (page) => {
      for (const { name } of sites) {
        await row(page, name).click();
        const expected = name === "built-elsewhere" ? ["    line 12"] : [];
        assert.deepEqual(await textsOf(page, ".source [aria-current=true]"), expected);
      }
    }));

  it("is offered when it was not given", () =>
    visit(writePage(log), async (page) => {
      await row(page, "beyond").click();
      assert.match((await textsOf(page, ".detail")).join(), /--source DIR/);
    }));

  it("refuses what is not a folder", () => {
    assert.throws(() => writePage(log, "--source", "missing"), /missing is not a folder/);
  });
});

describe("a page", () => {
  it("says that its log is damaged", () => {
    const cut = save("cut.eventlog", eventlog(serverSites(), 100).subarray(0, 50_000));
    return visit(writePage(cut), async (page) => {
      assert.match((await textsOf(page, "[role=alert]")).join(), /damaged.*byte/);
      await assertAgrees(page, summary(cut));
    });
  });

  it("draws a lone census", () =>
    visit(writePage(save("lone.hp", hpFile([steady("only")], 1))), async (page) => {
      assert.deepEqual(await legendOf(page), ["only"]);
    }));

  it("says what to do about no census at all", () =>
    visit(writePage(save("none.hp", hpFile([], 0))), async (page) => {
      assert.match((await textsOf(page, ".finding")).join(), /census/);
    }));

  it("keeps its libraries' licence notices", () => {
    const html = readFileSync(writePage(save("any.hp", hpFile([steady("a")], 2))), "utf8");
    for (const library of ["preact", "uplot", "fzstd"])
      assert.match(html, new RegExp(`\n${library}\n[^]{0,40}Copyright`));
  });
});

it("every real profile opens on every tab, and agrees with --json", needsCorpus, async () => {
  const files = readdirSync(inCorpus("")).filter((name) => /\.(eventlog|hp|prof|gz)$/.test(name));
  assert(files.length > 0);
  for (const file of files.map(inCorpus)) {
    await visit(writePage(file), async (page) => {
      const expected = summary(file);
      if (expected.peak_bytes > 0) await assertAgrees(page, expected);
      for (const tab of await textsOf(page, ".tabs button")) {
        await page.locator(".tabs").getByText(tab, { exact: true }).click();
        assert.doesNotMatch((await textsOf(page, "#app")).join(), /NaN|Infinity|undefined /, file);
      }
    });
  }
});
