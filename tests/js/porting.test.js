// What a port from Python writes without thinking: it works, or the error names the fix.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertArray, assertThrows, DTYPES, LENGTHS, LONG, Refusal, ramp } from "./support/arrays.js";

test("required parameters can be named", () => {
  const a = np.arange(5);
  assert.deepEqual(np.expandDims(a, { axis: 0 }).shape, [1, 5]);
  assert.equal(np.percentile(a, { q: 50 }).item(), 2);
  assertArray(np.full({ shape: [2], fillValue: 7, dtype: np.uint8 }), "uint8", [7, 7]);
  assertArray(a.take({ indices: [4], mode: "clip" }), "float64*", [4]);
  assertThrows(() => np.percentile(a, { axis: 0 }), TypeError, /q is missing/);
  assertThrows(() => np.expandDims(a, 0, { axis: 0 }), TypeError, /both by position and by name/);
  assertThrows(() => np.array({ length: 3 }), TypeError, /cannot make an array/);
  assert.deepEqual(Object.keys(np.load(np.savez({ arrays: a }))), ["arrays"]);
  assert.equal(np.keep({ value: a }).value, a);
});

test("each dtype is a constant of np and of torch", () => {
  for (const dtype of DTYPES) assert.deepEqual([np[dtype], torch[dtype]], [dtype, dtype]);
  assertThrows(() => np.zeros(1, ">f4"), TypeError, /not a dtype/);
});

for (const [name, make] of [
  ["an array", (list) => np.array(list)],
  ["a tensor", (list) => torch.tensor(list)],
]) {
  test(`square brackets on ${name} are get and set`, () => {
    const a = make([
      [1, 2],
      [3, 4],
    ]);
    a[0] = 9;
    a[1][-1] *= 2;
    a[a[1].argmin()][1] = a[1][0];
    assert.deepEqual(a.tolist(), [
      [9, 3],
      [3, 8],
    ]);
    assert.equal(a[np.array(1)][0].item(), 3);
    assertThrows(() => a[2], RangeError, /out of bounds/);
    for (const key of [a.gt(3), [0, 1], "1:", 0.5, undefined, Number.NaN]) {
      assertThrows(() => a[key], TypeError, /use get/);
      assertThrows(() => Object.assign(a, { [key]: 0 }), TypeError, /use get/);
    }
    a.label = "mine";
    assert.deepEqual([a.label, a.then, a instanceof Object, Object.hasOwn(a, "0")], ["mine", undefined, true, false]);
  });

  test(`every field of ${name} is on its prototype, so that making one never reaches the proxy`, () => {
    const a = make([1]);
    for (const field of Object.keys(a)) assert.ok(Object.hasOwn(Object.getPrototypeOf(a), field), field);
  });
}

test("at(...).assignAdd and its kin are Python's a[index] += value", () => {
  for (const length of LENGTHS) {
    const a = ramp(length);
    const before = a.add(0);
    assert.equal(a.at(a.ge(1)).assignMul(-1), a);
    a.at([0, 0, 2]).assignAdd([5, 7, 1]);
    a.at("1:3").assignSub(a.get(":2"));
    a.at(0).assignDiv(2);
    assertArray(a.get(":3"), "float32", [3.5, -8, 0]);
    assertArray(before.get(":3"), "float32", [0, 1, 2]);
  }
  const pixels = np.array([250, 10], "uint8");
  assertArray(pixels.at(pixels.lt(100)).assignAdd(50), "uint8", [250, 60]);
  assertThrows(() => pixels.at([0, 1]).assignAdd(50), RangeError, /does not fit/);
  assertThrows(() => pixels.at([1]).assignDiv(2), TypeError, /target is uint8/);
  assertArray(pixels, "uint8", [250, 60]);
});

test("a view of another dtype shares its bytes", () => {
  for (const length of [4, 4 * LONG]) {
    const bytes = np.ones(length, "uint8").mul(2n);
    const words = bytes.view("uint32");
    const before = words.add(0n);
    words.set(0, 0x04030201);
    bytes.set(3, 0);
    assert.deepEqual([bytes.item(1), words.item(0), before.item(0)], [2, 0x030201, 0x02020202]);
  }
  assertArray(np.array([1, 2], "float32").view("complex64").imag, "float32", [2]);
  assertArray(np.vmap((x) => x.view("int32"))(np.array([1], "float32")), "int32", [0x3f800000]);
  const bitsOf = np.compile((x) => x.mul(2).view("int32"));
  for (const x of [0.5, 1]) assert.equal(bitsOf(np.array(x, "float32")).item(), 0x3f000000 + x * 0x1000000);
});

test("what is known of a buffer's values is not used for another dtype", () => {
  const signed = np.full(LONG, -1, "int8");
  assert.equal(signed.add(1).item(0), 0);
  assert.equal(signed.view("uint8").add(1).item(0), 256);
});

test("a view that could not stay true to its array is refused", () => {
  const bytes = np.zeros(12, "uint8");
  assertThrows(() => bytes.get("1:5").view("float32"), RangeError, /not aligned.*copy/);
  assertThrows(() => bytes.get("::3").view("float32"), RangeError, /gaps.*copy/);
  assertThrows(() => bytes.view("bool"), TypeError, /astype/);
  assertThrows(() => bytes.eq(0).view("uint8").set(0, 5), TypeError, /read-only/);
  assertThrows(() => np.grad((x) => x.view("float32").sum())(np.ones(2)), TypeError, /no gradient/);
});

test("flat, flags, itemsize and toTypedArray(dtype)", () => {
  const a = np.zeros([2, 3], np.int16);
  a.flat[4] = 7;
  assert.deepEqual([a.item(1, 1), a.T.flat[3].item(), a.itemsize], [7, 7, 2]);
  assertThrows(() => a.T.flat.set(0, 1), TypeError, /read-only/);
  assert.deepEqual(a.T.flags, { cContiguous: false, fContiguous: true, writeable: true });
  assert.deepEqual(a.T.toTypedArray("float32"), Float32Array.of(0, 0, 0, 7, 0, 0));
});

test("a 0-d array serves as a length, a shift, a bound and an axis", () => {
  const a = np.array([3, 1, 2]);
  assert.equal(np.ones(a.sum()).length, 6);
  assert.deepEqual(np.roll(a, a.argmin()).toArray(), [2, 3, 1]);
  assert.deepEqual(a.get(np.slice(a.argmin(), null)).toArray(), [1, 2]);
  assert.deepEqual(a.reshape(a.min(), a.max()).transpose(a.argmin(), 0).shape, [3, 1]);
});

test("common slips name their fix", () => {
  const a = np.arange(3);
  for (const join of [np.concatenate, np.stack, np.hstack, np.vstack, np.columnStack])
    assertThrows(() => join(a, a), Refusal, /write \(\[a, b\]\)/);
  assertThrows(() => np.zeros(2, 3), TypeError, /lengths go in one list/);
  assertThrows(() => np.array(1, 2, 3), TypeError, /elements go in one list/);
  assertThrows(() => np.max(a, a), RangeError, /use maximum/);
  assertThrows(() => a.get(`${a.get(1)}:`), RangeError, /"1\.0:" is not an index.*np\.slice/);
  assertThrows(() => a.get("[0, 2]"), RangeError, /argument of its own/);
  assertThrows(() => a.get("i:"), RangeError, /For a variable/);
});
