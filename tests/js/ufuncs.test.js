// What every ufunc has beyond its plain call: the methods, `where` and `casting`.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertClose, assertThrows, LENGTHS, ramp } from "./support/arrays.js";
import { differences, gradientsOf, scalarOf, spread } from "./support/gradients/differences.js";
import { checkAgainstOracle } from "./support/oracle/check.js";

for (const method of ["reduce", "accumulate", "reduceat", "outer", "at"]) {
  test(`ufunc.${method} matches NumPy`, () =>
    checkAgainstOracle(`ufunc.${method}`, (name, ...args) => np[name][method](...args), { mutates: method === "at" }));
}

const MASK = [true, false, true, true, false];
const FOLDS = [
  (x) => np.maximum.accumulate(x, 1),
  (x) => np.logaddexp.accumulate(x, -1),
  (x) => np.divide.accumulate(x),
  (x) => np.hypot.reduce(x, null),
  (x) => np.subtract.reduce(x, { axis: 1, initial: 2, where: MASK }),
  (x) => np.add.reduceat(x, [0, 3, 1], 1),
  (x) => np.multiply.outer(x, x.get(0)),
  (x) => np.log(x.mul(MASK), { where: MASK }),
  (x) => x.prod({ axis: 1, where: MASK, initial: x.max() }),
  (x) => x.std({ axis: 1, where: MASK }),
];

test("the methods and where have gradients, and give the same values under vmap and compile", () => {
  const x = spread([3, 5], [0.5, 2], 0);
  for (const fold of FOLDS) {
    const total = (a) => scalarOf(fold(a));
    assertClose(gradientsOf(total)(x)[0], differences(total, [x])[0], 1e-6, `${fold}`);
    assertClose(np.vjp(fold, x)[0], fold(x), 1e-14, `${fold}`);
    assertClose(
      np
        .vmap(fold)(np.stack([x.add(1), x]))
        .get(1),
      fold(x),
      1e-14,
      `${fold}`,
    );
    const compiled = np.compile(fold);
    for (const y of [x, x.add(1)]) assertClose(compiled(y), fold(y), 1e-14, `${fold}`);
  }
});

test("a method needs no receiver, and its errors name it", () => {
  const { accumulate } = np.minimum;
  assertArray(accumulate([3, 4, 1]), "float64*", [3, 3, 1]);
  assert.equal(np.minimum.accumulate, accumulate);
  assertArray(np.notEqual.at(np.zeros(2, "bool"), [0, 1, 1], true), "bool", [true, false]);
  assertThrows(() => np.subtract.reduce([[1]], [0, 1]), RangeError, /^subtract\.reduce: .*one axis/);
  assertThrows(() => np.add.at([1], 0, 1), TypeError, /^add\.at: a must be an NdArray/);
});

test("indices do not wrap in a fold, and whole numbers do not wrap in at", () => {
  const large = np.array([2e9, -2e9], "int32").mul(1);
  assert.equal(np.subtract.reduce(large).item(), 4e9);
  assert.deepEqual(np.maximum.accumulate(large).add(large).toArray(), [4e9, 0]);
  for (const length of LENGTHS) {
    const counts = np.full(length, 250, "uint8");
    np.add.at(counts, [0, 1, 1, 0, 2, 2, 0, 1], 1);
    assert.deepEqual(counts.get(":3").toArray(), [253, 253, 252]);
    assertThrows(() => np.add.at(counts, [0, 0, 0], 1), RangeError, /does not fit uint8/);
    assertThrows(() => np.multiply.at(counts, [2], 2), RangeError, /does not fit uint8/);
    assertThrows(() => np.add.at(counts, [0], 0.5), TypeError, /cannot be cast/);
    np.subtract.at(counts, [2, 2], 126);
    assert.deepEqual(np.add.at(counts, [0, 0, 0], 1n).get(":3").toArray(), [0, 253, 0]);
  }
});

test("where keeps the other elements of out, and makes them 0 in a new result", () => {
  for (const length of LENGTHS) {
    const x = ramp(length);
    const out = np.full(length, -1, "float32");
    assert.equal(np.divide(2, x, { where: x.ne(0), out }), out);
    assert.deepEqual(out.get(":3").toArray(), [-1, 2, 1]);
    assertArray(np.reciprocal(x, { where: x.ne(0) }).get(":3"), "float32", [0, 1, 0.5]);
  }
  const exponents = np.array([-1, 2], "int32");
  assertArray(np.power(3n, exponents, { where: exponents.ge(0) }), "int32", [0, 9]);
  const pixels = np.array([3, 200], "uint8");
  assertArray(np.subtract(pixels, 5, { where: pixels.ge(5) }), "uint8", [0, 195]);
  assertArray(np.subtract(pixels, 5, { where: pixels.ge(5), out: pixels }), "uint8", [3, 195]);
  assertArray(np.subtract(pixels, 250, { where: false, out: pixels }), "uint8", [3, 195]);
  const exact = np.array([2n ** 62n + 1n, 0n], "int64");
  np.add([1.5, 2.5], 1, { where: [false, true], out: exact, casting: "unsafe" });
  assert.deepEqual(exact.toArray({ bigint: true }), [2n ** 62n + 1n, 3n]);
  assertThrows(() => np.sqrt([4], { where: [true], out: np.zeros(1, "int32") }), TypeError, /target is int32/);
  assertThrows(() => np.sqrt([4], { where: np.ones(1) }), TypeError, /where must be bool/);
});

test("casting decides which conversions a call may make", () => {
  const [wide, narrow] = [np.full(2, 2.75, "float64"), np.zeros(2, "float32")];
  assertArray(np.add(wide, 1, { out: narrow, casting: "same_kind" }), "float32", [3.75, 3.75]);
  assertArray(np.add(wide, wide, { dtype: "int8", casting: "unsafe" }), "int8", [4, 4]);
  assertThrows(() => np.add(wide, 1, { out: narrow, casting: "safe" }), TypeError, /float64 cannot be cast to float32/);
  assertThrows(() => np.add(wide, narrow, { casting: "no" }), TypeError, /float32 cannot be cast to float64/);
  assertThrows(() => wide.astype("int32", { casting: "same_kind" }), TypeError, /as "same_kind"/);
  assertThrows(() => np.sin(wide, { casting: "any" }), RangeError, /casting must be one of/);
  assert.deepEqual(np.ones([2, 3]).astype("float32", { order: "F" }).strides, [4, 8]);
});
