import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertElements, assertFails, assertThrows, LONG, Refusal, ramp } from "../js/support/arrays.js";
import { assertOnGpu, ownDevice, requireGpu, testOnBothDevices, usePretendCard } from "./support/devices.js";

const device = await ownDevice();
await requireGpu({ device });

/** How often the `methods` of `owner` are called during `work`. */
async function countCalls(owner, methods, work) {
  let count = 0;
  const originals = Object.fromEntries(methods.map((method) => [method, owner[method]]));
  for (const method of methods) {
    owner[method] = function (...args) {
      count++;
      return originals[method].apply(this, args);
    };
  }
  work();
  await np.gpu.idle();
  Object.assign(owner, originals);
  return count;
}

const gpuBytes = () => np.memory().gpuBytes;

// First, while there is no garbage whose collection would change the count.
test("gpuBytes counts a buffer until its last view is freed, and a scope frees all but its result", () => {
  assert.equal(gpuBytes(), 0);
  const a = np.scope(() => ramp(LONG).gpu().add(1).cumsum().compute());
  const view = a.get("1:");
  a.dispose();
  assert.ok(gpuBytes() >= 4 * LONG && gpuBytes() < 8 * LONG, `${gpuBytes()} bytes are held`);
  view.dispose();
  assert.equal(gpuBytes(), 0);
});

testOnBothDevices("results outlive their freed sources, whose memory is used again at once", async (place) => {
  const source = place(ramp(LONG));
  const [deferred, queued, reading] = [source.add(1), source.add(2).compute(), source.cpu()];
  source.dispose();
  np.scope(
    () =>
      void place(np.zeros([LONG], "float32"))
        .sub(1)
        .compute(),
  );
  assertElements(await reading, (i) => i);
  assertElements(await deferred.cpu(), (i) => i + 1);
  assertElements(await queued.cpu(), (i) => i + 2);
});

testOnBothDevices("a freed array throws on use, and a kept one does not", async (place) => {
  let freed;
  let kept;
  np.scope(() => {
    freed = place([1]);
    kept = np.keep(freed.add(1));
  });
  assertThrows(() => freed.add(1), Refusal, /freed/);
  await assertFails(() => freed.cpu(), Refusal, /freed/);
  freed.dispose();
  assertArray(await kept.cpu(), "float32", [2]);
});

test("new zeros are zeros in a buffer that was used before", async () => {
  const a = ramp(LONG).gpu();
  np.scope(() => void a.add(1).compute());
  assertElements(await np.zerosLike(a).cpu(), () => 0);
});

test("a repeated program compiles nothing, makes few buffers, and is submitted in batches", async () => {
  const a = ramp(LONG).gpu();
  const loop = () => {
    for (let i = 0; i < 100; i++)
      np.scope(
        () =>
          void a
            .mul(i + 0.5)
            .sin()
            .sum()
            .compute(),
      );
  };
  const compilers = ["createComputePipeline", "createComputePipelineAsync"];
  assert.ok((await countCalls(device, compilers, loop)) > 0);
  assert.equal(await countCalls(device, compilers, loop), 0);
  assert.ok((await countCalls(device, ["createBuffer"], loop)) < 20);
  assert.ok((await countCalls(device.queue, ["submit"], loop)) < 20);
});

test("a loop that frees nothing holds a bounded amount", async () => {
  // The results total 2.4 GB.
  const length = 2 ** 20;
  let a = np.zeros([length], "float32").gpu();
  let peak = 0;
  for (let i = 0; i < 600; i++) {
    a = a.add(1).compute();
    peak = Math.max(peak, gpuBytes());
    if (i % 10 === 0) await np.gpu.idle();
  }
  await assertOnGpu(a.min(), "float32", 600);
  assert.ok(peak < 1e9, `${peak} bytes were held`);
});

test("a synchronous loop of thousands of small steps frees nothing and is right", async () => {
  let a = ramp(2).gpu();
  for (let i = 0; i < 3000; i++) a = a.add(1).compute();
  await assertOnGpu(a, "float32", [3000, 3001]);
});

test("a synchronous loop of large steps waits for the GPU, so that dropped buffers do not pile up in its queue", async () => {
  await usePretendCard();
  let a = np.zeros([2 ** 22], "float32").gpu();
  const waits = await countCalls(OffscreenCanvasRenderingContext2D.prototype, ["getImageData"], () => {
    for (let i = 0; i < 40; i++) a = a.add(1).compute();
  });
  // The results total 640 MB, and a loop may be 512 MB ahead.
  assert.equal(waits, 1);
  await assertOnGpu(a.min(), "float32", 40);
});
