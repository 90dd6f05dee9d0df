// Getting values out of an array.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import {
  assertArray,
  assertElements,
  assertStillWorks,
  assertThrows,
  LENGTHS,
  Refusal,
  ramp,
} from "./support/arrays.js";

const matrix = () => ramp(6, "int16").reshape(2, 3);

test("item gives one JavaScript value", () => {
  assert.deepEqual(matrix().sum().shape, []);
  assert.deepEqual(
    [matrix().sum().item(), matrix().item(1, 0), matrix().T.item(-1, 0), matrix().T.item(1)],
    [15, 3, 2, 3],
  );
  assert.equal(np.array([[true]]).item(), true);
  assert.equal(np.array(0.1, "float16").item(), 0.0999755859375);
  const { re, im } = np.array(np.complex(1, -2), "complex64").item();
  assert.deepEqual([re, im], [1, -2]);
  for (const index of [[], [2, 0], [0, -4], [6], [0, 0, 0]]) assertThrows(() => matrix().item(...index), RangeError);
});

test("toArray gives nested lists", () => {
  assert.deepEqual(matrix().T.toArray(), [
    [0, 3],
    [1, 4],
    [2, 5],
  ]);
  assert.deepEqual(np.zeros([2, 0, 3]).toArray(), [[], []]);
  assert.deepEqual(np.array([true, false]).toArray(), [true, false]);
  assert.deepEqual(np.array([np.complex(1, 2)]).toArray(), [np.complex(1, 2)]);
  assert.equal(np.array(7).toArray(), 7);
});

test("64-bit integers are read as numbers only when that is exact", () => {
  for (const dtype of ["int64", "uint64"]) {
    const a = np.array([2n ** 53n - 1n, 2n ** 53n + 1n], dtype);
    assert.equal(a.item(0), Number.MAX_SAFE_INTEGER);
    assertThrows(() => a.item(1), RangeError, /bigint/);
    assertThrows(() => a.toArray(), RangeError, /bigint/);
    assert.equal(a.item(1, { bigint: true }), 2n ** 53n + 1n);
    assert.deepEqual(a.toArray({ bigint: true }), [2n ** 53n - 1n, 2n ** 53n + 1n]);
  }
});

test("toTypedArray gives a copy with a buffer of its own", () => {
  for (const length of LENGTHS) {
    const a = ramp(length).add(1);
    const copy = a.toTypedArray().fill(0);
    assert.equal(copy.buffer.byteLength, 4 * length);
    assertElements(a, (i) => i + 1);
  }
});

test("withData lends the array's own elements, and returns what the function does", () => {
  for (const length of LENGTHS) {
    const a = ramp(length).add(1);
    const before = a.mul(2);
    const seen = a.get("1:").withData((data) => {
      const first = data[0];
      data.fill(-1);
      return [data.constructor, data.length, first];
    });
    assert.deepEqual(seen, [Float32Array, length - 1, 2]);
    assertElements(a, (i) => (i === 0 ? 1 : -1));
    assertElements(before, (i) => 2 * (i + 1));
  }
});

test("withData refuses an array with gaps, and library calls inside it", () => {
  for (const length of LENGTHS) {
    const a = ramp(length);
    assertThrows(() => a.get("::2").withData(() => 0), Refusal, /withData/);
    for (const call of [() => np.add(a, 1), () => a.sum(), () => np.zeros([length]), () => a.dispose()]) {
      assertThrows(() => a.withData(call), Refusal, /withData/);
    }
    assertElements(a, (i) => i);
  }
  assertStillWorks();
});

test("a one-element array coerces to its value, and a larger one throws", () => {
  const total = matrix().sum();
  assert.deepEqual([total > 3, total + 1, Number(np.array([[2.5]])), Math.abs(total.neg())], [true, 16, 2.5, 15]);
  assertThrows(() => matrix() + 1, TypeError, /add/);
  assertThrows(() => matrix() > 1, TypeError);
  assert.equal(`${matrix()}`, "[[0 1 2]\n [3 4 5]]");
});

test("iterating yields a.get(i)", () => {
  const a = matrix();
  const [first, second] = a;
  second.set(0, 9);
  assertArray(a, "int16", [
    [0, 1, 2],
    [9, 4, 5],
  ]);
  assert.deepEqual(
    [...first].map((x) => [x.ndim, x.item()]),
    [
      [0, 0],
      [0, 1],
      [0, 2],
    ],
  );
  assert.deepEqual([...np.zeros([0, 2])], []);
  assertThrows(() => [...np.array(1)], TypeError);
});

test("bfloat16, which NumPy lacks, prints like the other floats", () => {
  assert.equal(String(np.array([1, -2.5, NaN], "bfloat16")), "[ 1.  -2.5  nan]");
});
