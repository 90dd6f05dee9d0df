// What running a network copies and computes again, each in a process whose memory has no history.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "../support/in-child.js";

test("a checkpoint many times the memory budget is loaded and used with no copy out", () => {
  const { output } = inChild((np) => {
    const entries = Array.from({ length: 48 }, (_, i) => [`w${i}`, np.full([512, 512], i, "float32")]);
    const file = np.scope(() => np.saveSafetensors(Object.fromEntries(entries)));
    for (const [, array] of entries) array.dispose();
    np.config({ memoryBudget: 2 ** 22 });
    const before = np.memory().evictions;
    const weights = Object.values(np.loadSafetensors(file));
    return [weights.reduce((total, w) => total + w.mean().item(), 0), np.memory().evictions - before];
  });
  assert.deepEqual(output, [(47 * 48) / 2, 0]);
});

/** Counts the results copied out and those computed, for each of three rounds of 800 costly products. */
function multiply(np, areReadLater) {
  np.config({ memoryBudget: 2 ** 22 });
  const [x, w] = [np.array(new Float32Array(16 * 1024).fill(1)), np.array(new Float32Array(2 ** 18).fill(1))];
  const [rows, weights] = [x.reshape(16, 1024), w.reshape(1024, 256)];
  return [0, 1, 2].map(() => {
    const before = np.memory();
    const results = Array.from({ length: 800 }, () => rows.matmul(weights));
    const areRight = (areReadLater ? results : results.slice(-1)).every((result) => result.item(3, 5) === 1024);
    const { evictions, computedBytes } = np.memory();
    const computed = (computedBytes - before.computedBytes) / results[0].nbytes;
    return { areRight, copied: evictions - before.evictions, computed };
  });
}

test("costly results that are never read again stop being copied out", () => {
  const { output } = inChild(multiply, { input: false });
  assert.deepEqual(output.at(-1), { areRight: true, copied: 0, computed: 800 });
});

test("costly results that are read again stop being dropped", () => {
  const { output } = inChild(multiply, { input: true });
  assert.ok(output.every(({ areRight }) => areRight));
  assert.equal(output.at(-1).computed, 800);
});
