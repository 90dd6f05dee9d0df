// An animation that frees nothing keeps its memory flat for an hour's worth of frames.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, peakBytes } from "./page.js";
import { megabytes, withoutProc } from "./peak.js";

const FRAMES_IN_TEN_MINUTES = 10 * 60 * 60;

/** Runs in the page. Each frame is a task of its own, as in an animation, but the next does not wait for a screen. */
function animate(count) {
  globalThis.scene ??= {
    frame: 0,
    field: np.arange(48 * 48, { dtype: "float32" }).reshape(48, 48),
    path: np.zeros([2]),
  };
  const draw = () => {
    // Blocks in wasm and small arrays, views, fused steps with numbers that change, and a copy out.
    scene.field = np.roll(scene.field, 1, 1).add(1);
    scene.path = scene.path.add([1, 2]);
    const view = scene.field.get(`${scene.frame % 8}:, :`);
    scene.pixels = view
      .sub(view.min())
      .mul(1 / (10 + scene.frame))
      .astype("uint8")
      .toTypedArray();
    scene.frame++;
  };
  const end = scene.frame + count;
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve, reject) => {
    globalThis.onerror = reject;
    port1.onmessage = () => {
      draw();
      if (scene.frame < end) port2.postMessage(0);
      else resolve([scene.field.min().item(), scene.path.toArray()]);
    };
    port2.postMessage(0);
  });
}

/** What the collector cannot take from the JavaScript heap, and from wasm's. */
async function retained(page) {
  for (let round = 0; round < 3; round++) await page.requestGC();
  const { usedSize, backingStorageSize } = await (await page.context().newCDPSession(page)).send(
    "Runtime.getHeapUsage",
  );
  return usedSize + backingStorageSize + (await page.evaluate(() => np.memory().blockBytes));
}

test("216,000 frames keep memory flat in Chromium", { skip: withoutProc }, async (t) => {
  const page = await openPage(t);
  await page.evaluate(animate, FRAMES_IN_TEN_MINUTES);
  const early = await retained(page);
  assert.deepEqual(await page.evaluate(animate, 5 * FRAMES_IN_TEN_MINUTES), [216_000, [216_000, 432_000]]);
  const [late, peak] = [await retained(page), await peakBytes(page)];
  t.diagnostic(`retained: ${megabytes(early)} at ten minutes, ${megabytes(late)} at sixty; peak: ${megabytes(peak)}`);

  // Keeping 12 bytes of each frame would fail this.
  assert.ok(late < early + 2e6);
  // Between collections garbage may fill wasm's budget, but no more. One array of each frame would be 2 GB.
  assert.ok((await page.evaluate(() => np.memory().heapBytes)) < 1.5 * 2 ** 27);
  assert.ok(peak < 700e6);
});
