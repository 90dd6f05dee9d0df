// Bad input gets an error that says what is wrong, and harms nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertStillWorks, assertThrows, listOf, ramp } from "./support/arrays.js";

const matrix = () => ramp(12).reshape(3, 4);
const ones = (count) => listOf(count, () => 1);
/** A view that costs nothing, however large. */
const vast = (...shape) => np.broadcastTo(np.ones([], "float32"), shape);

function circular() {
  const list = [];
  list.push(list);
  return list;
}

const MISTAKES = [
  [() => np.array([[1, 2], [3]]), RangeError, /array/],
  [() => np.array([[1], 2]), RangeError, /array/],
  [() => np.array(circular()), RangeError, /array/],
  [() => np.array(["1"]), TypeError, /array/],
  [() => np.array([1, null]), TypeError, /array/, /null/],
  [() => np.array(new Array(3)), TypeError, /array/, /undefined/],
  [() => np.array(new DataView(new ArrayBuffer(8))), TypeError, /array/],
  [() => np.add(matrix(), "2"), TypeError, /add/],
  [() => np.add(matrix()), TypeError, /add/],
  [() => np.exp(undefined), TypeError, /exp/],
  [() => np.zeros([2], "float33"), TypeError, /zeros/, /float33/],
  [() => matrix().astype("constructor"), TypeError, /astype/, /constructor/],
  [() => np.zeros([2, -1]), RangeError, /zeros/, /-1/],
  [() => np.zeros(["2"]), TypeError, /zeros/],
  [() => np.add(matrix(), ramp(5)), RangeError, /add/, /\[3, 4\]/, /\[5\]/],
  [() => np.matmul(matrix(), matrix()), RangeError, /matmul/, /\[3, 4\]/],
  [() => np.vstack([matrix(), ramp(5)]), RangeError, /vstack/, /5/],
  [() => matrix().reshape(5, -1), RangeError, /reshape/, /5/],
  [() => matrix().sum(2), RangeError, /sum/, /axis 2/],
  [() => matrix().std(2 ** 32), RangeError, /std/, /4294967296/],
  [() => matrix().sum("0"), TypeError, /sum/],
  [() => matrix().get(3), RangeError, /get/, /3/],
  [() => matrix().get(2 ** 32), RangeError, /get/, /4294967296/],
  [() => np.pad(matrix(), 1, "mirror"), RangeError, /pad/, /mirror/, /reflect/],
  [() => np.bitwiseAnd(matrix(), matrix()), TypeError, /bitwiseAnd/, /float32/],
  [() => np.checkNumerics([1, NaN], "the loss"), RangeError, /checkNumerics/, /the loss/],
];

const BEYOND_LIMITS = [
  () => np.zeros(ones(33)),
  () => np.expandDims(np.zeros(ones(32)), 0),
  () => np.zeros(ones(32)).get(null),
  () => np.zeros([2 ** 31], "uint8"),
  () => np.ones([2 ** 28]),
  () => np.zeros([2 ** 16, 2 ** 16], "uint8"),
  () => np.zeros([2 ** 32 + 1], "uint8"),
  () => np.zeros([2 ** 30, 2 ** 30, 2 ** 30]),
  () => np.arange(1e12),
  () => np.linspace(0, 1, 1e10),
  () => np.eye(2 ** 16),
  () => np.tri(2 ** 16),
  () => np.tile(matrix(), [2 ** 15, 2 ** 15]),
  () => np.repeat(matrix(), 2 ** 30),
  () => np.pad(matrix(), 2 ** 15, "wrap"),
  () => vast(2 ** 15, 1).add(vast(2 ** 15)),
  () => vast(2 ** 15, 1).matmul(vast(1, 2 ** 15)),
  () => vast(2 ** 15, 2 ** 15).toTypedArray(),
  () => vast(2 ** 15, 2 ** 15).copy(),
  () => np.concatenate([vast(2 ** 28), vast(2 ** 28)]),
];

const titleOf = (fn) => `${fn}`.replace(/^\(\) =>\s*/, "").replace(/\s+/g, " ");

for (const [call, errorClass, ...patterns] of MISTAKES) {
  test(`${titleOf(call)} is a ${errorClass.name}`, () => {
    assertThrows(call, errorClass, ...patterns);
    assertStillWorks();
  });
}

for (const call of BEYOND_LIMITS) {
  test(`${titleOf(call)} is refused before anything is allocated`, () => {
    const { heapBytes } = np.memory();
    assertThrows(call, RangeError);
    assert.ok(np.memory().heapBytes - heapBytes < 2 ** 24);
    assertStillWorks();
  });
}

test("32 dimensions work", () => {
  const a = ramp(4).reshape([2, ...ones(30), 2]);
  assertArray(a.add(a.T).sum(0).ravel(), "float32", [3, 9]);
});

test("a view may be far larger than any array", () => {
  const view = vast(2 ** 20, 2 ** 20);
  assert.equal(view.size, 2 ** 40);
  assertArray(view.T.get("-1, -2:"), "float32", [1, 1]);
  assert.match(String(view), /^\[\[1\. 1\. 1\. \.\.\. 1\. 1\. 1\.\]/);
});
