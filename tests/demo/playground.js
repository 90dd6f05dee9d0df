// Builds the playground, serves it from a sub-path, and opens it in Chromium.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { buildDemo } from "../../scripts/demo.js";

const PATH = "/some/where/";

/**
 * Gives a function that opens a section for one test, which then fails on an uncaught error or a stray request.
 * `mocked` lists the starts of other addresses, which the test answers itself.
 */
export async function startPlayground({ flags, isolated, mocked = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "numlane-playground-"));
  const [browser] = await Promise.all([launchChromium(flags), buildDemo(join(folder, PATH))]);
  const server = await serve({ folder, isolated });
  after(async () => {
    await browser.close();
    server.close();
    rmSync(folder, { recursive: true });
  });

  return async (t, section, options) => {
    const context = await browser.newContext(options);
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    page.on("request", (request) => {
      const url = request.url();
      if (![server.origin + PATH, "blob:", ...mocked].some((start) => url.startsWith(start))) faults.push(url);
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(`${server.origin}${PATH}#/${section}`);
    await mounted(page, section);
    return page;
  };
}

export const mounted = (page, section) => page.locator(`#${section}:not([inert])`).waitFor();

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** Waits until every array on the page has been drawn. */
export const drawn = (page) => page.waitForFunction(() => !document.querySelector("[aria-busy]"));

/** Waits until an element's top and bottom are in the window, with nothing over them. */
export async function inSight(locator) {
  const isInSight = (target) => {
    const { left, right, top, bottom } = target.getBoundingClientRect();
    return [top + 3, bottom - 3].every((y) => target.contains(document.elementFromPoint((left + right) / 2, y)));
  };
  await locator.page().waitForFunction(isInSight, await locator.elementHandle());
}

export const alerts = (page) => page.getByRole("alert").allTextContents();

export const cellsOf = (viewer) =>
  viewer
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent)));

export const factsOf = (list) =>
  list.evaluate((dl) =>
    Object.fromEntries([...dl.children].map((fact) => [...fact.children].map((part) => part.textContent))),
  );

export const pixelsOf = (canvas) =>
  canvas.evaluate((found) => [...found.getContext("2d").getImageData(0, 0, found.width, found.height).data]);

export async function drop(page, selector, { name, mimeType: type, buffer }) {
  const dataTransfer = await page.evaluateHandle(
    ([bytes, name, type]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name, { type }));
      return transfer;
    },
    [[...buffer], name, type],
  );
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}

/** Text that would make an element if it were taken as HTML. */
export const MARKUP = "<b id=injected>bold";
