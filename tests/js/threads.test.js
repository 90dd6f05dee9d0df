// The worker pool, from Node's main thread or a page's, and from a worker.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertElements, assertStillWorks, assertThrows, LONG, Refusal, ramp, withConfig } from "./support/arrays.js";
import { askWorker } from "./support/platform.js";
import { runProgram } from "./support/random-program.js";
import { differences, sharedWork } from "./support/thread-work.js";

// Large enough for threads to split.
const SIDE = 367;

async function onThreads(count, fn) {
  assert.equal(await np.enableThreads(count), count);
  assert.equal(np.runtime().threads, count);
  return fn();
}

test("there is one thread until more are asked for, and arrays survive the change", async () => {
  assert.deepEqual(np.runtime(), { simd: np.runtime().simd, threads: 1, gpu: false });
  const computed = ramp(LONG);
  const arrays = [ramp(3), computed.get(":"), computed.add(1).sub(1)];
  await onThreads(2, () => {
    computed.assignMul(2);
    assertElements(arrays[0], (i) => i);
    assertElements(arrays[1], (i) => 2 * i);
    assertElements(arrays[2], (i) => i);
  });
});

test("results do not depend on the number of threads", async () => {
  const expected = await onThreads(1, sharedWork);
  for (const count of [2, 3]) assert.deepEqual(differences(await onThreads(count, sharedWork), expected), []);
});

test("random programs give the same bits on one thread and on several", async () => {
  for (let seed = 0; seed < 6; seed++) {
    const run = (settings) => () => withConfig(settings, () => ({ seed, trace: runProgram(np, seed, SIDE) }));
    const expected = await onThreads(1, run({ fusion: false }));
    assert.deepEqual(await onThreads(3, run(seed % 2 === 0 ? {} : { memoryBudget: 0 })), expected);
  }
});

test("an overflow in any thread's share throws, and writes nothing", () =>
  onThreads(3, () => {
    for (const position of [0, 200_000, -1]) {
      const a = np.zeros([400_001], "uint8");
      a.set(position, 255);
      assertThrows(() => a.assignAdd(1), RangeError);
      assert.equal(a.sum().item(), 255);
    }
  }));

test("values taken out of shared memory are not shared", () =>
  onThreads(2, () => assert.ok(ramp(LONG).add(1).toTypedArray().buffer instanceof ArrayBuffer)));

test("calls may be made while threads start, and starts may overlap", async () => {
  const starts = [np.enableThreads(4), np.enableThreads(4)];
  assertStillWorks();
  assert.deepEqual(await Promise.all(starts), [4, 4]);
  assertStillWorks();
});

test("without a count, enableThreads picks one and reports it", async () => {
  const count = await np.enableThreads();
  assert.ok(count >= 1);
  assert.equal(np.runtime().threads, count);
});

test("a count that is not a positive integer is refused", async () => {
  for (const count of [0, -1, 1.5, NaN, "2", []]) {
    await assert.rejects(
      async () => np.enableThreads(count),
      (error) => error instanceof Refusal,
    );
  }
});

test("a worker can start threads of its own", async () => {
  const expected = await onThreads(1, () => runProgram(np, 7, SIDE));
  const answer = await askWorker("runProgramOnThreads", { threads: 2, seed: 7, side: SIDE });
  assert.deepEqual(answer, { threads: 2, trace: expected });
});
