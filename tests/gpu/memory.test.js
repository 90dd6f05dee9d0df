import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import {
  assertArray,
  assertElements,
  assertFails,
  assertThrows,
  LONG,
  Refusal,
  ramp,
  withConfig,
} from "../js/support/arrays.js";
import { countWork } from "./support/counts.js";
import { assertOnGpu, ownDevice, requireGpu, testOnBothDevices } from "./support/devices.js";

await requireGpu({ device: await ownDevice() });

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
  assert.ok((await countWork(loop)).pipelines > 0);
  const { pipelines, buffers, submissions } = await countWork(loop);
  assert.deepEqual([pipelines, buffers, submissions], [0, 0, 1]);
});

test("a loop that frees nothing, and waits for the GPU, holds a bounded amount", async () => {
  // The results total 2.4 GB. They need not be computed to be held.
  const one = np.ones([1], "float32").gpu();
  let peak = 0;
  const loop = async () => {
    for (let i = 0; i < 600; i++) {
      np.tile(one, 2 ** 20).compute();
      peak = Math.max(peak, gpuBytes());
      if (i % 10 === 0) await np.gpu.idle();
    }
  };
  await countWork(loop, { isSkipped: true });
  assert.ok(peak > 1e7 && peak < 1e9, `${peak} bytes were held`);
});

test("a synchronous loop of thousands of small steps frees nothing and is right", async () => {
  let a = ramp(2).gpu();
  for (let i = 0; i < 3000; i++) a = a.add(1).compute();
  await assertOnGpu(a, "float32", [3000, 3001]);
});

const LOOPS = {
  steps: (a) => a.add(1).compute(),
  products: (a) => a.matmul(np.eye(8, { dtype: "float32" }).gpu()).add(1),
  "writes to an array that results have read": (a) =>
    a.set("::2", a.get("1::2").add(1).compute()).set("1::2", a.get("::2")),
};

for (const [name, step] of Object.entries(LOOPS)) {
  test(`a synchronous loop of ${name} that frees nothing goes round in the same buffers`, async () => {
    let a = np.zeros([2 ** 13, 8], "float32").gpu();
    const { bytes } = await countWork(() =>
      withConfig({ memoryBudget: 2 ** 20 }, () => {
        for (let i = 0; i < 300; i++) a = step(a);
      }),
    );
    // The results total 75 MB or more.
    assert.ok(bytes < 8e6, `it made ${bytes} bytes of buffers`);
    await assertOnGpu(np.stack([a.min(), a.max()]), "float32", [300, 300]);
  });
}
