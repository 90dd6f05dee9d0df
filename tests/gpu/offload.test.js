import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, ramp } from "../js/support/arrays.js";
import { ownDevice, requireGpu, usePretendCard, useSlowCard, wholeNumbers } from "./support/devices.js";

const square = (a) => a.matmul(a);
const heavy = wholeNumbers([256, 256]);

/** Offloads `fn`, checks the result against wasm's, and gives the device of the call that counted. */
async function deviceChosen(fn, array) {
  let device;
  const result = await np.offload((a) => {
    device = a.device;
    return fn(a);
  }, array);
  const expected = fn(array);
  assert.deepEqual([result.device, result.dtype, result.weak], ["cpu", expected.dtype, expected.weak]);
  assert.ok(np.arrayEqual(result, expected));
  return device;
}

test("offload does not pick a software adapter", async () => {
  assert.equal(await deviceChosen(square, heavy), "cpu");
  await requireGpu();
  assert.equal(await deviceChosen(square, heavy), "cpu");
  await requireGpu({ device: await ownDevice() });
  assert.equal(await deviceChosen(square, heavy), "cpu");
});

test("offload keeps a small product in wasm on a card that is slow, or slow to answer", async () => {
  await useSlowCard();
  assert.equal(await deviceChosen(square, heavy), "cpu");
});

const CHOICES = [
  ["a large product", square, heavy, "gpu"],
  ["a small product", square, wholeNumbers([8, 8]), "cpu"],
  ["one pass over a large array", (a) => a.add(1), heavy, "cpu"],
  ["float64", square, heavy.astype("float64"), "cpu"],
  ["a weak array, which would narrow", square, np.full([256, 256], 0.1), "cpu"],
  ["a sum that would narrow", (a) => square(a).astype("int32").sum(), heavy, "cpu"],
  ["work that has no kernel", (a) => np.unique(square(a)), heavy, "cpu"],
  ["work that reads a value", (a) => square(a).add(a.item(0, 0)), heavy, "cpu"],
];

// A software adapter takes seconds to compile a new device's shaders, so these tests share one.
let starting;
const useSharedCard = () => (starting ??= usePretendCard());

for (const [name, fn, array, device] of CHOICES) {
  test(`with a card, offload takes the ${device} for ${name}`, async () => {
    await useSharedCard();
    assert.equal(await deviceChosen(fn, array), device);
  });
}

test("offload brings back lists and objects, and leaves nothing on the GPU", async () => {
  await useSharedCard();
  const { gpuBytes } = np.memory();
  const { parts } = await np.offload((a, b) => ({ parts: [square(a).max(), b.add(1)] }), heavy, ramp(2));
  assertArray(parts[0], "float32", square(heavy).max().item());
  assertArray(parts[1], "float32", [1, 2]);
  assert.ok(np.memory().gpuBytes <= gpuBytes);
});

test("offload runs in wasm once the device is lost", async () => {
  const device = await usePretendCard();
  device.destroy();
  await device.lost;
  assert.equal(await deviceChosen(square, heavy), "cpu");
});

test("offload sees its arrays as they were when it was called", async () => {
  for (const start of [requireGpu, usePretendCard]) {
    await start();
    for (const source of [ramp(4).reshape(2, 2), heavy]) {
      const a = source.copy();
      const promise = np.offload(square, a);
      a.fill(0);
      assert.ok(np.arrayEqual(await promise, square(source)));
    }
  }
});

test("so does the run in wasm that follows a failure on the GPU", async () => {
  const device = await usePretendCard();
  const [a, devices] = [heavy.copy(), []];
  const promise = np.offload((x) => devices.push(x.device) && square(x), a);
  a.fill(0).dispose();
  device.destroy();
  assert.ok(np.arrayEqual(await promise, square(heavy)));
  assert.deepEqual(devices.slice(0, 2), ["gpu", "gpu"]);
});
