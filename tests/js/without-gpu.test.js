// Until np.gpu.init() finds an adapter, everything else works and stays in wasm.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertArray, assertFails, assertThrows, ramp } from "./support/arrays.js";

// Node has no WebGPU, and a page is made to do without.
if (globalThis.navigator?.gpu) delete Navigator.prototype.gpu;

test("init gives false, and nothing changes", async () => {
  assert.equal(await np.gpu.init(), false);
  await np.gpu.idle();
  assert.deepEqual([np.runtime().gpu, np.memory().gpuBytes, ramp(2).device], [false, 0, "cpu"]);
});

test("gpu() throws and names init", () => assertThrows(() => ramp(2).gpu(), TypeError, /gpu\.init/));

test("cpu() of a CPU array gives a view", async () => {
  const a = ramp(2);
  const view = await a.cpu();
  view.set(0, 7).dispose();
  assertArray(a, "float32", [7, 1]);
});

test("a tensor's cuda() and cpu() give the receiver", async () => {
  const t = torch.arange(2);
  for (const moved of [t.cuda(), t.to("cuda"), await t.cpu()]) assert.equal(moved, t);
});

test("offload gives what its function does", async () => {
  const a = ramp(2);
  assertArray(await np.offload(np.add, a, [1, 2]), "float32", [1, 3]);
  const { total, parts } = await np.offload((x) => ({ total: x.sum(), parts: np.split(x, 2) }), a);
  assertArray(total, "float32", 1);
  assertArray(parts[1], "float32", [1]);
  assertArray(a, "float32", [0, 1]);
});

test("wrong arguments and errors in the function reject", async () => {
  await assertFails(() => np.offload("text"), TypeError, /offload/);
  await assertFails(() => np.offload(np.exp, "text"), TypeError);
  await assertFails(() => np.offload(np.add, ramp(2), ramp(3)), RangeError, /broadcast/);
  await assertFails(() => np.gpu.init({ devise: {} }), TypeError, /device/);
  await assertFails(() => np.gpu.init({ device: 1 }), TypeError, /device/);
});
