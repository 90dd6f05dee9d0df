// Inputs that other array libraries have got wrong. The answers are NumPy's.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertElements, assertThrows, LENGTHS, listOf, nameOf, ramp } from "./support/arrays.js";

const int32 = (values) => np.array(values, "int32");
const cube = () => ramp(24, "int32").reshape(2, 3, 4);

const ANSWERS = [
  [() => np.full([3], 200, "uint8").mul(0.5), "float64*", [100, 100, 100]],
  [() => np.full([256], 200, "uint8").mul(0.5), "float64*", listOf(256, () => 100)],
  [() => int32([3]).mul(2.5), "float64*", [7.5]],
  [() => int32([16777216, 1]).sum(), "int64", 16777217],
  [() => int32([1, 2, 3, 4]).mean(), "float64*", 2.5],
  [() => np.max([0, NaN, 1]), "float64*", NaN],
  [() => np.argmax([0, NaN, 1]), "int32", 1],
  [() => np.argsort([NaN, Infinity, 1, Infinity, -Infinity]), "int32", [4, 2, 1, 3, 0]],
  [() => np.power([1, -4, -2], [NaN, 1.5, 3]), "float64*", [1, NaN, -8]],
  [() => np.sin(np.array(1, "float64")), "float64", 0.8414709848078965],
  [() => np.where([true, false], [1, 2], 0), "float64*", [1, 0]],
  [() => np.array([1, 2, 3, 4, 5, 6]).get("1::2"), "float64*", [2, 4, 6]],
  [() => np.isnan([NaN, 1]), "bool", [true, false]],
  [() => np.tanh(new Float32Array([1000, -1000])), "float32", [1, -1]],
  [() => np.eye(2, 0), "float64", [[], []]],
  [() => np.vander([1, 2], 0), "float64*", [[], []]],
  [() => np.sign(np.complex(0, -4)).imag, "float64*", -1],
  [() => np.hsplit(int32([1, 2, 3, 4]), 2)[1], "int32", [3, 4]],
  [
    () => np.stack([int32([1, 2]), int32([3, 4])], -1),
    "int32",
    [
      [1, 3],
      [2, 4],
    ],
  ],
  [
    () => cube().get(0, ":", [0, 1]),
    "int32",
    [
      [0, 4, 8],
      [1, 5, 9],
    ],
  ],
  [() => np.take(cube(), [-1]), "int32", [23]],
  [() => np.var([1, 2, 3], { ddof: 1 }), "float64*", 1],
  [() => np.round([0.5, 1.5, 2.5, -0.5, -2.5]), "float64*", [0, 2, 2, -0, -2]],
  [() => np.mod(int32([-7, 7]), int32([2, -2])), "int32", [1, -1]],
  [() => np.floorDivide([-7, 7], [2, -2]), "float64*", [-4, -4]],
  [() => np.floorDivide(1, 0.1), "float64*", 9],
  [() => np.floorDivide(int32([7, -(2 ** 31)]), int32([0, -1])), "int32", [0, -(2 ** 31)]],
  [() => np.mod(int32([7]), int32([0])), "int32", [0]],
  [() => np.array([np.sum([]), np.prod([]), np.mean([])]), "float64*", [0, 1, NaN]],
];

for (const [compute, type, values] of ANSWERS) {
  test(nameOf(compute), () => assertArray(compute(), type, values));
}

test("an empty array has no maximum, and all of it is true", () => {
  assertThrows(() => np.max([]), RangeError, /max/);
  assert.deepEqual([np.all([]), np.any([])], [true, false]);
});

test("a write through reshape(-1) shows in the array", () => {
  const a = cube();
  a.reshape(-1).set(-1, 99);
  assert.equal(a.item(1, 2, 3), 99);
});

test("a typed array outlives its source and the growth of wasm memory", () => {
  for (const length of LENGTHS) {
    const a = ramp(length).add(1);
    const taken = a.toTypedArray();
    a.dispose();
    const { heapBytes } = np.memory();
    np.scope(
      () =>
        void np
          .ones([heapBytes + 1], "uint8")
          .add(1n)
          .compute(),
    );
    assert.ok(np.memory().heapBytes > heapBytes);
    assert.equal(taken.length, length);
    assertElements(np.array(taken), (i) => i + 1);
  }
});
