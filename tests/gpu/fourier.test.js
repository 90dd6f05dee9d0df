// Fourier transforms, against wasm's in double precision.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { nameOf, noise } from "../js/support/arrays.js";
import { requireGpu } from "./support/devices.js";

await requireGpu();

const complex = (shape) => noise([...shape, 2]).matmul(np.array([1, np.complex(0, 1)]));

async function assertAccurate(transform, input) {
  const single = input.astype(input.dtype === "complex128" ? "complex64" : "float32");
  const [actual, expected] = [transform(single.gpu()), transform(single.astype(input.dtype))];
  assert.deepEqual([actual.device, actual.dtype, actual.shape], ["gpu", transform(single).dtype, expected.shape]);
  const error = np.linalg.norm(expected.sub(await actual.cpu()).ravel()).item();
  assert.ok(error <= 1e-6 * np.linalg.norm(expected.ravel()).item(), `the error is ${error}`);
}

// Each radix, and primes that are too large to be one.
for (const length of [1, 2, 12, 17, 1001, 1009, 3840, 2 ** 15, 2 * 4999]) {
  test(`fft and ifft of length ${length}`, async () => {
    for (const transform of [np.fft.fft, np.fft.ifft]) await assertAccurate(transform, complex([2, length]));
  });
}

const OF_REALS = [
  (a) => np.fft.rfft(a),
  (a) => np.fft.rfft(a, 38, 0, "ortho"),
  (a) => np.fft.fft2(a.T),
  (a) => np.fft.ihfft(a, 7),
  (a) => np.fft.irfft2(np.fft.rfft2(a).abs().square(), a.shape),
  np.grad((a) => np.fft.rfft(a).abs().sum()),
];
const OF_COMPLEX = [
  (a) => np.fft.irfft(a),
  (a) => np.fft.irfft(a, 19, 0),
  (a) => np.fft.hfft(a, 1),
  (a) => np.fft.fftshift(np.fft.ifftn(a)),
];

for (const transform of OF_REALS) test(nameOf(transform), () => assertAccurate(transform, noise([12, 15])));
for (const transform of OF_COMPLEX) test(nameOf(transform), () => assertAccurate(transform, complex([12, 15])));
