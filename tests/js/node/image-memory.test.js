// Filtering a video frame needs the result, and little else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "../support/in-child.js";

/** Counts the growth of wasm memory, which never shrinks, and every buffer made for an array that left it. */
function extraCopies(np, { name, args }) {
  const call = (image) => (np.ndimage[name] ?? np.image[name])(image, ...args).compute();
  const frame = np.full([1080, 1920, 4], 200, "uint8").compute();
  let bufferBytes = 0;
  globalThis.ArrayBuffer = new Proxy(ArrayBuffer, {
    construct(original, [bytes]) {
      bufferBytes += bytes;
      return new original(bytes);
    },
  });
  const before = np.memory().heapBytes;
  const result = call(frame);
  const { heapBytes } = np.memory();
  return { copies: (heapBytes - before + bufferBytes) / frame.nbytes, least: result.nbytes / frame.nbytes };
}

for (const [name, ...args] of [
  ["gaussianFilter", 3, { axes: [0, 1] }],
  ["resize", [1079, 1921], "lanczos3"],
  ["resize", [2, 1900]],
]) {
  test(`${name}(frame, ${JSON.stringify(args)}) takes under two copies of a 1080p RGBA frame`, (t) => {
    const { copies, least } = inChild(extraCopies, { input: { name, args } }).output;
    t.diagnostic(`${copies.toFixed(2)} copies`);
    assert.ok(copies < 2, `it took ${copies} copies`);
    assert.ok(copies > least - 0.5, "the result was not counted");
  });
}
