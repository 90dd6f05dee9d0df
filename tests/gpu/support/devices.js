import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertClose } from "../../js/support/arrays.js";

export const HELD = [
  "float32",
  "float16",
  "int32",
  "uint32",
  "bool",
  "bfloat16",
  "int8",
  "uint8",
  "int16",
  "uint16",
  "complex64",
];

/** A missing adapter is a failure: a run that skipped the GPU would pass whatever was wrong with it. */
export async function requireGpu(options) {
  assert.equal(await np.gpu.init(options), true, "there is no WebGPU adapter");
}

/** A device as an app would make one, with the default limits and no optional feature. */
export const ownDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();

/** Registers `body(place, device)` as a test on each device. `place(values, dtype?)` makes an array there. */
export function testOnBothDevices(name, body) {
  for (const device of ["cpu", "gpu"]) {
    const place = (values, dtype) => {
      const array = np.array(values, dtype ?? (values instanceof np.NdArray ? undefined : "float32"));
      return device === "gpu" ? array.gpu() : array;
    };
    test(`${name} (${device})`, () => body(place, device));
  }
}

export const onGpu = (values, dtype = "float32") => np.array(values, dtype).gpu();

export async function assertOnGpu(a, type, values) {
  assert.equal(a.device, "gpu");
  assertArray(await a.cpu(), type, values);
}

/** Checks that `program(place)` stays on the GPU, and gives there what it gives in wasm. */
export async function assertSameAsWasm(program, tolerance = 0) {
  const [expected, actual] = [program((a) => a), program((a) => a.gpu())];
  assert.deepEqual([actual.device, actual.dtype], ["gpu", expected.dtype]);
  const result = await actual.cpu();
  // The quick way, for arrays of millions.
  if (!np.arrayEqual(result, expected)) assertClose(result, expected, tolerance, `${program}`);
}

/** Small whole numbers in no short pattern, so that float32 sums and products of them are exact in any order. */
export function wholeNumbers(shape, dtype = "float32") {
  const size = shape.reduce((product, length) => product * length, 1);
  return np.scope(() => np.arange(size).mul(7919).mod(10007).mod(9).sub(4).astype(dtype).reshape(shape).compute());
}

/** A software adapter under the name of a graphics card, for what numlane does only on real hardware. */
export async function useSlowCard() {
  const info = { vendor: "acme", architecture: "card", device: "", description: "", isFallbackAdapter: false };
  const device = Object.defineProperty(await ownDevice(), "adapterInfo", { value: info });
  await requireGpu({ device });
  return device;
}

/** As `useSlowCard`, but while numlane measures it no time passes, and no kernel runs. */
export async function usePretendCard() {
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};
  performance.now = () => 0;
  try {
    return await useSlowCard();
  } finally {
    GPUComputePassEncoder.prototype.dispatchWorkgroups = dispatchWorkgroups;
    delete performance.now;
  }
}
