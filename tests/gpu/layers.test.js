// Convolution, pooling, normalizing and attention with their gradients, against wasm.
import { test } from "node:test";
import * as np from "numlane";
import { nameOf, noise } from "../js/support/arrays.js";
import { assertSameAsWasm, wholeNumbers as numbers, requireGpu } from "./support/devices.js";

await requireGpu();

/** The result and every gradient, in one vector. */
function withGradients(layer, operands) {
  const [result, pullback] = np.vjp(layer, ...operands);
  return np.concatenate([result, ...pullback(result.mul(0).add(numbers(result.shape)))].map((array) => array.ravel()));
}

const EXACT = [
  [(x, w) => np.nn.conv2d(x, w, { padding: 1 }), [3, 5, 17, 14], [11, 5, 3, 3]],
  [
    (x, w) => np.nn.conv2d(x.swapaxes(2, 3), w, { stride: [2, 3], padding: [2, 0], dilation: [2, 1] }),
    [2, 3, 11, 9],
    [4, 3, 3, 2],
  ],
  [(x, w) => np.nn.conv2d(x, w, { groups: 6, padding: "same" }), [2, 6, 9, 9], [6, 1, 4, 3]],
  [(x, w) => np.nn.conv2d(x.get(":, ::-1"), w, { groups: 2 }), [1, 20, 40, 33], [18, 10, 1, 1]],
  [(x, w) => np.nn.convTranspose2d(x, w, { stride: 2, outputPadding: 1 }), [2, 3, 4, 5], [3, 2, 3, 3]],
  [(x, w) => np.nn.conv1d(x, w, { stride: 2 }), [2, 3, 50], [4, 3, 5]],
  [(x) => np.nn.maxPool2d(x, 3, { stride: 2, padding: 1, ceilMode: true }), [2, 3, 12, 9]],
  [(x) => np.nn.maxPool2d(x.get(":, 1:"), 2, { dilation: 2 }), [2, 3, 12, 9]],
  [(x) => np.nn.avgPool2d(x, 2), [2, 3, 12, 9]],
];

const ROUNDED = [
  [(x, w, b) => np.nn.layerNorm(x, w, b), [7, 33], [33], [33]],
  [(x, w) => np.nn.rmsNorm(x, w), [7, 33], [33]],
  [
    (q, k, v) => np.nn.scaledDotProductAttention(q, k, v, { isCausal: true }),
    [2, 3, 19, 8],
    [2, 3, 19, 8],
    [2, 3, 19, 12],
  ],
];

for (const [layer, ...shapes] of EXACT) {
  test(nameOf(layer), () =>
    assertSameAsWasm((on) =>
      withGradients(
        layer,
        shapes.map((shape) => on(numbers(shape))),
      ),
    ),
  );
}

for (const [layer, ...shapes] of ROUNDED) {
  const operands = shapes.map((shape, i) => noise(shape, "float32").add(i / 4));
  test(nameOf(layer), () => assertSameAsWasm((on) => withGradients(layer, operands.map(on)), 1e-4));
}

test("a max pool takes NaN and the infinities", () => {
  const image = np.array([-Infinity, -Infinity, 1, NaN, -Infinity, -Infinity, Infinity, 2], "float32");
  return assertSameAsWasm((on) => np.nn.maxPool2d(on(image).reshape(1, 2, 4), 2));
});
