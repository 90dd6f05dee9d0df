// A page that frees nothing stays in bounded memory, even while the event loop never turns.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, peakBytes } from "./page.js";
import { megabytes, withoutProc } from "./peak.js";

const LIMIT_BYTES = 1e9;

/** Runs in the page. Each result is made from the last, so none can be skipped. */
function countUp({ length, results }) {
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
  test(`${name} stay under 1 GB in Chromium`, { skip: withoutProc }, async (t) => {
    const page = await openPage(t);
    assert.deepEqual(await page.evaluate(countUp, work), [work.results / 2, work.results / 2]);
    const peak = await peakBytes(page);
    t.diagnostic(`peak: ${megabytes(peak)}`);
    assert.ok(peak < LIMIT_BYTES, `the renderer held ${peak} bytes`);
  });
}
