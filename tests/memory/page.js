// A page in a Chromium of its own, and what the system says of its memory.
import assert from "node:assert/strict";
import { launchChromium } from "../../scripts/browser/launch.js";
import { BLANK_PAGE, serve } from "../../scripts/browser/server.js";
import { peakOf } from "./peak.js";

/** Opens a page that lasts as long as the test `t`, with numlane as the global `np`. */
export async function openPage(t, flags = []) {
  const server = await serve();
  t.after(server.close);
  const browser = await launchChromium(flags);
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.origin + BLANK_PAGE);
  await page.evaluate(async () => {
    globalThis.np = await import("/dist/index.js");
  });
  return page;
}

/** The most memory that any of the browser's renderer processes has ever held. */
export async function peakBytes(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peaks = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => peakOf(id));
  assert.notEqual(peaks.length, 0);
  return Math.max(...peaks);
}
