import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "../support/in-child.js";

test("the collector frees what a dropped pullback kept", () => {
  const job = async (np) => {
    const blocksAtRest = async () => {
      for (let i = 0; i < 6; i++) {
        globalThis.gc();
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      return np.memory().blocks;
    };
    const x = np.linspace(0, 1, 100_000);
    const before = await blocksAtRest();
    const pullbacks = Array.from({ length: 10 }, () => np.vjp((a) => a.cumsum().mul(a), x)[1]);
    const held = (await blocksAtRest()) - before;
    pullbacks.length = 0;
    return [held, (await blocksAtRest()) - before, x.size];
  };
  const [held, left] = inChild(job, { flags: ["--expose-gc"] }).output;
  assert.ok(held >= 10 && left <= 1, `${held} blocks were held, and ${left} are left`);
});
