// In-place updates: a fixed dtype, and safety under overlap.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertElements, assertThrows, LENGTHS, listOf, Refusal, ramp } from "./support/arrays.js";

const ASSIGNMENTS = {
  assign: (_, y) => y,
  assignAdd: (x, y) => x + y,
  assignSub: (x, y) => x - y,
  assignMul: (x, y) => x * y,
  assignDiv: (x, y) => x / y,
};

for (const [method, formula] of Object.entries(ASSIGNMENTS)) {
  test(`${method} updates a view from a literal, a narrower array or an overlapping view`, () => {
    for (const length of LENGTHS) {
      const sources = [
        [() => 4, () => 4],
        [() => np.full([1], 4, "int8"), () => 4],
        [(a) => a.get("1:"), (i) => i + 2],
        [(a) => a.get(":0:-1"), (i) => length - i],
        [(a) => a.get("1:2"), () => 2],
        [(a) => a.get(":0:-1").mul(2), (i) => 2 * (length - i)],
      ];
      for (const [source, sourceAt] of sources) {
        const a = ramp(length, "float64").add(1);
        a.get(":-1")[method](source(a));
        assertElements(a, (i) => (i === length - 1 ? length : formula(i + 1, sourceAt(i))));
      }
    }
  });

  test(`${method} never changes the target's dtype or shape`, () => {
    const a = ramp(3, "int32");
    assertThrows(() => a[method](ramp(3)), TypeError, new RegExp(method), /int32/, /float32/, /astype/);
    assertThrows(() => a[method](0.5), TypeError);
    assertThrows(() => ramp(3)[method](np.ones([2, 3], "float32")), RangeError);
    assertArray(a, "int32", [0, 1, 2]);
  });
}

test("a weak target is taken as strong", () => {
  const a = np.array([1, 2]);
  a.assignAdd(np.array([0.5, 0.5], "float32"));
  assert.deepEqual([a.dtype, a.toArray()], ["float64", [1.5, 2.5]]);
});

test("an integer target cannot hold a quotient", () => {
  assertThrows(() => ramp(3, "int32").assignDiv(2), TypeError, /assignDiv/);
});

test("an update that overflows in its last element writes nothing", () => {
  for (const length of LENGTHS) {
    const a = ramp(length, "int16");
    const step = 2 ** 15 - length + 1;
    assertThrows(() => a.assignAdd(step), RangeError);
    assertThrows(() => np.add(a, step, { out: a }), RangeError);
    assertElements(a, (i) => i);
  }
});

test("out may be wider than the result, but not narrower or of another shape", () => {
  const out = np.zeros([3]);
  assertArray(np.add(ramp(3), 1, { out }), "float64", [1, 2, 3]);
  assertArray(out, "float64", [1, 2, 3]);
  assertThrows(() => np.add(out, 1, { out: ramp(3) }), TypeError, /add/, /float32/, /float64/);
  assertThrows(() => np.sum(out, { out: np.zeros([], "int32") }), TypeError);
  assertThrows(() => np.add(out, 1, { out: np.zeros([2]) }), RangeError);
  assertThrows(() => np.add(out, 1, { out: [0, 0, 0] }), TypeError);
});

test("set casts arrays as astype does, and refuses a literal that an integer dtype cannot hold", () => {
  const a = np.zeros([3], "uint8");
  a.set(":", np.array([1.9, -5, 300], "float32"));
  for (const literal of [1.5, 256, -1, -1n, NaN, [0, 0, 256]]) {
    assertThrows(() => a.set(":", literal), Refusal, /set/);
    assertThrows(() => a.at(":").set(literal), Refusal);
  }
  assertThrows(() => a.set(0, 256), RangeError);
  assertThrows(() => a.set(":", np.zeros([2], "uint8")), RangeError);
  assertArray(a, "uint8", [1, 0, 255]);
});

test("at accumulates over repeated indices, into a copy of the same dtype", () => {
  const a = np.array([5, 5], "int8");
  assertArray(a.at([0, 0, 0]).add(1), "int8", [8, 5]);
  assertArray(a.at([1, 1]).min([2, 3]), "int8", [5, 2]);
  assertArray(a.at([1, 1]).max([7, 6]), "int8", [5, 7]);
  assertArray(a, "int8", [5, 5]);
});

/** Each writes to 0, 1, 2… from those same elements, and gives the result as a formula of the index and length. */
const OVERLAPS = {
  "a shift up": [(a) => a.set("1:", a.get(":-1")), (i) => Math.max(i - 1, 0)],
  "a shift down": [(a) => a.set(":-1", a.get("1:")), (i, n) => Math.min(i + 1, n - 1)],
  "a reversal": [(a) => a.set("::-1", a), (i, n) => n - 1 - i],
  "a scatter of itself by itself": [(a) => a.set(a.get("::-1"), a), (i, n) => n - 1 - i],
  "a gather into out": [(a) => a.take(a.get("::-1"), { out: a }), (i, n) => n - 1 - i],
  "a shifted out": [(a) => np.add(a.get(":-1"), a.get("1:"), { out: a.get("1:") }), (i) => Math.max(2 * i - 1, 0)],
  "a scan into out": [(a) => a.cumsum({ dtype: "int32", out: a.get("::-1") }), (i, n) => ((n - 1 - i) * (n - i)) / 2],
  "a join into out": [(a) => np.concatenate([a.get("1:"), a.get(":1")], { out: a }), (i, n) => (i + 1) % n],
};

for (const [name, [write, formula]] of Object.entries(OVERLAPS)) {
  test(`${name} behaves as if the source were copied first`, () => {
    for (const length of LENGTHS) {
      const a = ramp(length, "int32");
      write(a);
      assertElements(a, (i) => formula(i, length));
    }
  });
}

test("a mask may be its own target", () => {
  for (const length of LENGTHS) {
    const mask = np.ones([length], "bool");
    mask.set(mask.get("::-1"), false);
    assert.equal(mask.any(), false);
  }
});

test("a matrix may be updated from its transpose, its row sums or its square", () => {
  for (const n of [3, 71]) {
    const entry = (i, j) => n * i + j;
    const total = (term) => listOf(n, term).reduce((sum, x) => sum + x);
    const updates = [
      [(a) => a.assignAdd(a.T), (i, j) => entry(i, j) + entry(j, i)],
      [(a) => a.sum(1, { out: a.get(-1) }), (i, j) => (i === n - 1 ? total((k) => entry(j, k)) : entry(i, j))],
      [(a) => a.matmul(a, { out: a }), (i, j) => total((k) => entry(i, k) * entry(k, j))],
    ];
    for (const [update, formula] of updates) {
      const a = ramp(n * n, "float64");
      update(a.reshape(n, n));
      assertElements(a, (i) => formula(Math.floor(i / n), i % n));
    }
  }
});
