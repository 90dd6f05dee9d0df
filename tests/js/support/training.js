import assert from "node:assert/strict";
import { test } from "node:test";
import * as withGrad from "../../../examples/train-grad.js";
import * as withTorch from "../../../examples/train-torch.js";

/** Registers a test of each training example. */
export function testTraining(options) {
  for (const [style, { createNetwork }] of Object.entries({ "np.grad": withGrad, "numlane/torch": withTorch })) {
    test(`the example with ${style} learns to over 95%`, async () => {
      const network = createNetwork(options);
      const before = await network.accuracy();
      for (let i = 0; i < 150; i++) network.step();
      const after = await network.accuracy();
      assert.ok(before < 0.6 && after > 0.95, `the accuracy went from ${before} to ${after}`);
    });
  }
}
