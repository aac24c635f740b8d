import assert from "node:assert/strict";
import { it } from "node:test";
import type { Page } from "playwright-core";
import { visit } from "./support/browser";
import { count, hpFile } from "./support/profiles";
import { save, writePage } from "./support/tools";

const SETS = [
  [...count(8).map((slot) => `--band-${slot}`), "--other"],
  ["--lag", "--use", "--drag", "--void", "--inherent"],
];
/** In CIELAB, where about 2 can just be noticed. */
const LEAST_DISTANCE = 12;

/** Paints a pixel in each colour, and gives what the screen then shows, in CIELAB. */
async function asSeen(page: Page, colours: string[]): Promise<number[][]> {
  await page.evaluate((colours) => {
    const stops = colours.map((name, x) => `var(${name}) ${x}px ${x + 1}px`);
    document.body.replaceChildren();
    document.body.style.cssText = `height: 9px; background: linear-gradient(90deg, ${stops.join()})`;
  }, colours);
  const shot = await page.screenshot({ clip: { x: 0, y: 0, width: colours.length, height: 1 } });
  return page.evaluate(
    async (png) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const canvas = new OffscreenCanvas(image.width, 1).getContext("2d", {
        willReadFrequently: true,
      });
      canvas?.drawImage(image, 0, 0);
      return Array.from({ length: image.width }, (_, x) => {
        document.body.style.color = `lab(from rgb(${canvas?.getImageData(x, 0, 1, 1).data.slice(0, 3).join() ?? ""}) l a b)`;
        return getComputedStyle(document.body).color.slice(4, -1).split(" ").map(Number);
      });
    },
    [...shot],
  );
}

const path = writePage(save("any.hp", hpFile([{ name: "band", bytesAt: () => 8 }], 2)));

for (const colorScheme of ["light", "dark"] as const) {
  it(`colour-blind readers can tell the ${colorScheme} theme's colours apart`, () =>
    visit(
      path,
      async (page) => {
        const session = await page.context().newCDPSession(page);
        const confused: string[] = [];
        for (const type of ["none", "protanopia", "deuteranopia", "tritanopia"] as const) {
          await session.send("Emulation.setEmulatedVisionDeficiency", { type });
          for (const colours of SETS) {
            const seen = await asSeen(page, colours);
            seen.forEach((one, a) =>
              seen.slice(0, a).forEach((other, b) => {
                const distance = Math.hypot(
                  ...one.map((value, axis) => value - (other[axis] ?? 0)),
                );
                if (!(distance >= LEAST_DISTANCE))
                  confused.push([type, colours[a], colours[b], distance].join(" "));
              }),
            );
          }
        }
        assert.deepEqual(confused, []);
      },
      { colorScheme },
    ));
}
