// WebGPU reports its failures late or never, and none may read back as zeros.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertElements, assertFails, assertStillWorks, LONG, ramp } from "../js/support/arrays.js";
import { assertOnGpu, onGpu, ownDevice, requireGpu } from "./support/devices.js";

async function useOwnDevice() {
  const device = await ownDevice();
  await requireGpu({ device });
  return device;
}

const assertGpuWorks = () => assertOnGpu(onGpu([1, 2]).add(1), "float32", [2, 3]);

test("init gives false if the browser has WebGPU but no adapter", async () => {
  navigator.gpu.requestAdapter = async () => null;
  const outcome = await np.gpu.init().finally(() => delete navigator.gpu.requestAdapter);
  assert.deepEqual([outcome, np.runtime().gpu], [false, false]);
});

test("a destroyed device rejects, leaves CPU arrays alone, and can be replaced", async () => {
  const device = await useOwnDevice();
  const source = ramp(LONG);
  const moved = source.gpu();
  const [fetched, queued] = [await moved.add(1).cpu(), moved.add(2).compute()];
  device.destroy();
  // The loss has not been announced yet.
  await assertFails(() => queued.cpu(), Error, /lost/);
  await device.lost;
  await assertFails(() => moved.add(1).cpu(), Error, /lost/);
  assert.equal(np.runtime().gpu, false);
  assertElements(source, (i) => i);
  assertElements(fetched, (i) => i + 1);
  assertStillWorks();

  await requireGpu();
  await assertGpuWorks();
  await assertFails(() => moved.cpu(), Error, /lost/);
  await assertFails(() => source.gpu().add(moved).cpu(), Error, /device/);
  // Its buffer must not join the new device's pool.
  moved.dispose();
  assertElements(await source.gpu().add(1).cpu(), (i) => i + 1);
});

test("a read that is under way when the device is destroyed rejects", async () => {
  const device = await useOwnDevice();
  const reading = ramp(LONG).gpu().add(1).cpu();
  device.destroy();
  await assertFails(() => reading, Error, /lost/);
  await assertFails(() => np.gpu.idle(), Error, /lost|init/);
});

// Each spoils one kind of request on its way to the device, as a driver's refusal would.
const SABOTAGE = {
  createBuffer: (request) => (request.usage & GPUBufferUsage.STORAGE ? { ...request, size: 2 ** 40 } : request),
  createBindGroup: (request) => ({ ...request, entries: [] }),
  createShaderModule: (request) => ({ ...request, code: "not WGSL" }),
};

for (const [method, spoil] of Object.entries(SABOTAGE)) {
  test(`a failure in ${method} rejects, and init makes the GPU usable again`, async () => {
    const device = await useOwnDevice();
    const a = ramp(LONG).gpu();
    await np.gpu.idle();
    const original = device[method];
    device[method] = (request) => original.call(device, spoil(request));
    await assertFails(() => a.add(1).cpu(), Error, /GPU/);
    delete device[method];
    await requireGpu({ device });
    assertElements(await ramp(LONG).gpu().add(1).cpu(), (i) => i + 1);
  });
}

test("a call that runs out of memory fails alone", async () => {
  const device = await useOwnDevice();
  const [a, ones] = [ramp(LONG).gpu(), np.ones([2048], "float32").gpu()];
  const { createBuffer } = device;
  device.createBuffer = (request) =>
    createBuffer.call(device, request.size >= 2 ** 24 ? { ...request, size: 2 ** 40 } : request);
  const before = a.add(1).compute();
  const huge = np.outer(ones, ones).compute();
  const [part, after] = [huge.get(0, ":2").add(1).compute(), a.add(2).compute()];
  huge.dispose();
  delete device.createBuffer;

  await assertFails(() => part.cpu(), Error, /out of memory/);
  assertElements(await before.cpu(), (i) => i + 1);
  assertElements(await after.cpu(), (i) => i + 2);
  // The buffer that was refused must not come out of the pool.
  await assertOnGpu(np.outer(ones, ones).compute().get(-1, -1), "float32", 1);
});

test("an app's own mistakes on a shared device do not fail numlane's work", async () => {
  const device = await useOwnDevice();
  device.addEventListener("uncapturederror", (event) => event.preventDefault());
  const a = onGpu([1, 2]).add(1).compute();
  device.createBuffer({ size: 4, usage: 0 });
  await assertOnGpu(a, "float32", [2, 3]);
});
