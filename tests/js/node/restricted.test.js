// The library in processes that forbid something, and at the end of a process's life.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "../support/in-child.js";

async function sumOnThreads(np, { withoutSharedMemory } = {}) {
  if (withoutSharedMemory) delete globalThis.SharedArrayBuffer;
  const threads = await np.enableThreads(3);
  return { threads, sum: np.ones([1_000_000]).mul(3).sub(1).sum().item() };
}

const outputOf = (options) => inChild(sumOnThreads, { input: {}, ...options }).output;

test("idle workers do not keep Node alive", () => {
  assert.deepEqual(outputOf({}), { threads: 3, sum: 2_000_000 });
});

test("fusion and threads need no eval", () => {
  assert.deepEqual(outputOf({ flags: ["--disallow-code-generation-from-strings"] }), { threads: 3, sum: 2_000_000 });
});

test("without shared memory there is one thread", () => {
  assert.deepEqual(outputOf({ input: { withoutSharedMemory: true } }), { threads: 1, sum: 2_000_000 });
});

test("where workers are forbidden there is one thread", () => {
  const permission = ["--permission", "--experimental-permission"].find((flag) =>
    process.allowedNodeEnvironmentFlags.has(flag),
  );
  assert.deepEqual(outputOf({ flags: [permission, "--allow-fs-read=*"] }), { threads: 1, sum: 2_000_000 });
});
