// Neither the tape nor a deferred update may chain one training step to the next.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "../support/in-child.js";

/** Gives the memory in use, garbage aside, after each stretch of steps. The event loop never turns in between. */
async function train(_, url) {
  const network = (await import(url)).createNetwork();
  const [early, late] = [4000, 6000].map((steps) => {
    for (let i = 0; i < steps; i++) network.step();
    // Buffers that one collection finds are not counted as freed until the next.
    globalThis.gc();
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  });
  return { growth: late - early, accuracy: await network.accuracy() };
}

for (const example of ["train-grad.js", "train-torch.js"]) {
  test(`10,000 steps of ${example}, which frees nothing, keep memory flat`, () => {
    const input = new URL(`../../../examples/${example}`, import.meta.url).href;
    const { output, peakBytes } = inChild(train, { input, flags: ["--expose-gc"] });
    assert.ok(output.accuracy > 0.95);
    // One hidden layer kept from each of the later steps would be 230 MB.
    assert.ok(output.growth < 10e6, `memory grew by ${output.growth} bytes`);
    assert.ok(peakBytes < 1e9, `the process held ${peakBytes} bytes`);
  });
}
