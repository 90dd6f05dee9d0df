// A page that frees nothing stays in bounded memory, even while the event loop never turns.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { launchChromium } from "../../scripts/browser/launch.js";
import { BLANK_PAGE, serve } from "../../scripts/browser/server.js";

const LIMIT_BYTES = 1e9;
const skip = process.platform !== "linux" && "only Linux records a process's peak memory in /proc";

/** The most memory that any of the browser's renderer processes has ever held. */
async function peakRendererBytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => 1024 * Number(/VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]));
  assert.notEqual(peaks.length, 0);
  return Math.max(...peaks);
}

/** Runs in the page. Each result is made from the last, so none can be skipped. */
async function countUp({ length, results }) {
  const np = await import("/dist/index.js");
  let counter = np.zeros([length], "float32");
  const ones = np.ones([length], "float32");
  for (let i = 0; i < results; i += 2) {
    // Two up and one down: float32 cannot count past 2^24.
    counter = counter.add(2).compute().sub(ones).compute();
  }
  return [counter.min().item(), counter.max().item()];
}

for (const [name, work] of [
  ["3,000 computed results of 4 MB", { length: 1_000_000, results: 3000 }],
  ["20 million results of 12 elements", { length: 12, results: 20_000_000 }],
]) {
  test(`${name} stay under 1 GB in Chromium`, { skip }, async (t) => {
    const server = await serve();
    t.after(server.close);
    const browser = await launchChromium();
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(server.origin + BLANK_PAGE);

    assert.deepEqual(await page.evaluate(countUp, work), [work.results / 2, work.results / 2]);
    const peak = await peakRendererBytes(browser);
    t.diagnostic(`peak: ${Math.round(peak / 1e6)} MB`);
    assert.ok(peak < LIMIT_BYTES, `the renderer held ${peak} bytes`);
  });
}
