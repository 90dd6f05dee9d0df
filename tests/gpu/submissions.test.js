// How work is cut up: no submission runs for long, and no device is asked for more threads than it has.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { countWork } from "./support/counts.js";
import { assertSameAsWasm, wholeNumbers as numbers, requireGpu, useSlowCard } from "./support/devices.js";

test("a product of 69 billion multiply-adds is many submissions, on a device that has not been measured", async () => {
  await requireGpu();
  const a = np
    .ones([1, 1], "float32")
    .gpu()
    .broadcastTo([1024, 2 ** 16]);
  const { submissions } = await countWork(() => a.matmul(a.T).dispose(), { isSkipped: true });
  assert.ok(submissions >= 16 && submissions < 40, `${submissions} submissions`);
});

test("a product with a small result and many terms is shared among workgroups", async () => {
  const x = numbers([100_000, 8]).gpu();
  assert.ok((await countWork(() => x.T.matmul(x))).workgroups >= 40);
});

test("on a slow card a kernel is cut into several submissions, and is still right", async () => {
  // Each look at the clock takes 2 ms more than the last, so the card is slow whatever the machine.
  let [now, step] = [0, 0];
  performance.now = () => (now += step += 2);
  await useSlowCard().finally(() => delete performance.now);
  const a = numbers([400, 400]);
  const { submissions } = await countWork(() => a.gpu().matmul(a));
  assert.ok(submissions > 2, `${submissions} submissions`);
  await assertSameAsWasm((on) => on(a).matmul(a));
  await assertSameAsWasm((on) => np.sort(on(a).ravel().cumsum()));
});

test("a device in compatibility mode works, with its 128 threads to a workgroup", async () => {
  const device = await (await navigator.gpu.requestAdapter({ featureLevel: "compatibility" })).requestDevice();
  // A browser without that mode gives an ordinary device.
  const limits = { maxComputeInvocationsPerWorkgroup: 128, maxComputeWorkgroupSizeX: 128 };
  for (const [name, value] of Object.entries(limits)) Object.defineProperty(device.limits, name, { value });
  const { createShaderModule } = device;
  device.createShaderModule = (request) => {
    assert.ok(Number(/WORKGROUP = (\d+)/.exec(request.code)[1]) <= 128);
    return createShaderModule.call(device, request);
  };
  await requireGpu({ device });
  await assertSameAsWasm((on) =>
    on(numbers([1536, 4]))
      .matmul(numbers([4, 1536]))
      .add(1)
      .max(0),
  );
});
