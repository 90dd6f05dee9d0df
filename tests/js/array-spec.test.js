import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertThrows, Refusal } from "./support/arrays.js";

const rows = () => new np.ArraySpec([null, 3], "float32");

test("a spec matches arrays of its dtype and rank, and any length where it has null", () => {
  for (const length of [0, 5]) assert.equal(rows().matches(np.zeros([length, 3], "float32")), true);
  for (const a of [np.zeros([5, 3]), np.zeros([5, 4], "float32"), np.zeros([3], "float32")]) {
    assert.equal(rows().matches(a), false);
  }
});

test("ArraySpec.of describes an array exactly", () => {
  const { shape, dtype } = np.ArraySpec.of(np.zeros([2, 3], "int8"));
  assert.deepEqual([shape, dtype], [[2, 3], "int8"]);
});

test("specs are equal only if their shapes and dtypes are", () => {
  const others = [rows(), new np.ArraySpec([2, 3], "float32"), new np.ArraySpec([null, 3], "int8"), rows().batch(1)];
  assert.deepEqual(
    others.map((other) => rows().equals(other)),
    [true, false, false, false],
  );
});

test("batch adds a leading axis, and unbatch removes it", () => {
  assert.deepEqual(
    [rows().batch(8).shape, rows().batch(null).shape],
    [
      [8, null, 3],
      [null, null, 3],
    ],
  );
  assert.ok(rows().batch(8).unbatch().equals(rows()));
  assertThrows(() => rows().unbatch().unbatch().unbatch(), RangeError);
});

test("a spec survives JSON", () => {
  const { shape, dtype } = JSON.parse(JSON.stringify(rows()));
  assert.ok(new np.ArraySpec(shape, dtype).equals(rows()));
});

test("a spec needs a valid shape and dtype", () => {
  for (const args of [
    [[-1], "int8"],
    [[1.5], "int8"],
    ["3", "int8"],
    [[3], "int7"],
  ]) {
    assertThrows(() => new np.ArraySpec(...args), Refusal);
  }
});
