// Filtering a video frame needs the result, and little else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "../support/in-child.js";

/**
 * Counts, in frames, every array that each call computes and every byte that its kernels allocate. The size of wasm
 * memory would not do, as it grows by several frames at a time.
 */
function extraCopies(np, calls) {
  let allocated = 0;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(original, [module, imports]) {
      const sideAllocate = (bytes, align) => {
        allocated += bytes;
        return imports.core.sideAllocate(bytes, align);
      };
      return new original(module, imports.core ? { ...imports, core: { ...imports.core, sideAllocate } } : imports);
    },
  });
  const frame = np.full([1080, 1920, 4], 200, "uint8").compute();
  return calls.map(([name, ...args]) => {
    const before = np.memory().computedBytes;
    allocated = 0;
    (np.ndimage[name] ?? np.image[name])(frame, ...args).compute();
    return { arrays: (np.memory().computedBytes - before) / frame.nbytes, scratch: allocated / frame.nbytes };
  });
}

const CALLS = [
  ["gaussianFilter", 3, { axes: [0, 1] }],
  ["resize", [1079, 1921], "lanczos3"],
  ["resize", [2, 1900]],
];

test("a blur or a resize of a 1080p RGBA frame takes under two copies of it", (t) => {
  for (const [i, { arrays, scratch }] of inChild(extraCopies, { input: CALLS }).output.entries()) {
    const report = `${JSON.stringify(CALLS[i])}: ${arrays.toFixed(2)} in arrays and ${scratch.toFixed(2)} of scratch`;
    t.diagnostic(report);
    assert.ok(arrays > 0 && scratch > 0 && arrays + scratch < 2, report);
  }
});
