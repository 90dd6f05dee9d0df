// How arguments are passed and results come back.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertThrows, LENGTHS, listOf, ramp, typeOf } from "./support/arrays.js";
import { LAYOUTS } from "./support/layouts.js";

const matrix = () => ramp(6, "int16").reshape(2, 3);

test("a photo's pixels become a normalized gray image", () => {
  const pixels = Uint8ClampedArray.from(listOf(48 * 64 * 4, (i) => (i * 37) % 251));
  const image = np.array(pixels).reshape(48, 64, 4);
  const gray = image.get("..., :3").astype("float32").mul([0.299, 0.587, 0.114]).sum(-1);
  assert.deepEqual([typeOf(image), typeOf(gray), gray.shape], ["uint8", "float32", [48, 64]]);

  const expected = listOf(
    48 * 64,
    (i) => 0.299 * pixels[4 * i] + 0.587 * pixels[4 * i + 1] + 0.114 * pixels[4 * i + 2],
  );
  const meanOf = (values) => values.reduce((total, x) => total + x) / values.length;
  const mean = meanOf(expected);
  const deviation = Math.sqrt(meanOf(expected.map((x) => (x - mean) ** 2)));
  const normalized = gray.sub(gray.mean()).div(gray.std()).toTypedArray();
  assert.ok(expected.every((x, i) => Math.abs(normalized[i] - (x - mean) / deviation) < 1e-5));
});

test("an array has NumPy's properties, with strides in bytes", () => {
  const a = ramp(24, "int16").reshape(2, 3, 4);
  assert.ok(a instanceof np.NdArray);
  const { shape, strides, dtype, weak, ndim, size, nbytes, length, device } = a;
  assert.deepEqual(
    [shape, strides],
    [
      [2, 3, 4],
      [24, 8, 2],
    ],
  );
  assert.deepEqual([dtype, weak, ndim, size, nbytes, length, device], ["int16", false, 3, 24, 48, 2, "cpu"]);
  assert.deepEqual(
    [a.T.strides, a.mT.strides, a.get("::-1, 0, ::2").strides],
    [
      [2, 8, 24],
      [24, 2, 8],
      [-24, 4],
    ],
  );
  assert.deepEqual(np.broadcastTo(a.get(0, 0), [5, 4]).strides, [0, 2]);
  assert.deepEqual(np.array(a, { order: "F" }).strides, [2, 4, 12]);
});

test("changing the list that shape gave does not change the array", () => {
  const a = matrix();
  Reflect.set(a.shape, 0, 1000);
  Reflect.set(np.shape(a), 1, 1000);
  assert.deepEqual(a.shape, [2, 3]);
});

test("the constants are NumPy's", () => {
  assert.deepEqual([np.pi, np.e, np.inf, np.nan, np.newaxis], [Math.PI, Math.E, Infinity, NaN, null]);
});

test("an array argument may be a typed array, a literal or a list of these, on either side", () => {
  const a = np.array([1, 2], "float32");
  assertArray(np.subtract(1, a), "float32", [0, -1]);
  assertArray(np.subtract(new Float32Array([5, 5]), a), "float32", [4, 3]);
  assertArray(a.add([[10], [20]]), "float32", [
    [11, 12],
    [21, 22],
  ]);
  assertArray(np.sum([a, new Int8Array([3, 4]), [0.5, 0.5]], 0), "float32", [4.5, 6.5]);
  assertArray(np.array([a.get(1), 7]), "float32", [2, 7]);
  assertArray(np.concatenate([new Uint8Array([1]), new Int8Array([-1])]), "int16", [1, -1]);
  assertArray(np.concatenate(matrix()), "int16", [0, 1, 2, 3, 4, 5]);
  assertArray(np.add(1, 2), "float64*", 3);
});

test("a typed array is read from its own offset, and copied", () => {
  for (const length of LENGTHS) {
    const source = new Float32Array(length + 2).fill(7, 1, -1).subarray(1, -1);
    const results = [np.array(source), np.add(source, 0)];
    source.fill(0);
    for (const a of results)
      assertArray(
        a,
        "float32",
        listOf(length, () => 7),
      );
  }
});

test("reshape and transpose take a list or separate numbers", () => {
  const a = ramp(24);
  for (const b of [a.reshape(2, -1, 4), a.reshape([2, 3, 4])]) {
    assert.deepEqual(
      [b.transpose(1, 2, 0).shape, b.transpose([1, 2, 0]).shape],
      [
        [3, 4, 2],
        [3, 4, 2],
      ],
    );
  }
});

test("a.sort() sorts in place, through a view too, and returns a", () => {
  for (const length of LENGTHS) {
    const a = ramp(length);
    const reversed = a.get("::-1");
    assert.equal(reversed.sort(), reversed);
    assertArray(
      a,
      "float32",
      listOf(length, (i) => length - 1 - i),
    );
  }
  assertArray(
    np
      .array([
        [3, 0],
        [1, 2],
      ])
      .sort(0),
    "float64*",
    [
      [1, 0],
      [3, 2],
    ],
  );
});

test("compress and fill are methods, as in NumPy", () => {
  const a = matrix();
  assertArray(a.compress([false, true], 0), "int16", [[3, 4, 5]]);
  a.get(":, 1").fill(9);
  assertArray(a, "int16", [
    [0, 9, 2],
    [3, 9, 5],
  ]);
});

test("asarray gives a new handle on the same elements", () => {
  const a = matrix();
  const b = np.asarray(a);
  b.set(0, 0, 9);
  b.dispose();
  assert.equal(a.item(0, 0), 9);
});

test("linspace gives its step on request", () => {
  const [points, step] = np.linspace(0, 1, 5, true, true);
  assertArray(points, "float64*", [0, 0.25, 0.5, 0.75, 1]);
  assert.equal(Number(step), 0.25);
});

test("results are C-contiguous whatever the layout of the operands", () => {
  for (const layout of Object.values(LAYOUTS)) {
    for (const length of LENGTHS) {
      const a = layout(ramp(2 * length).reshape(2, length));
      for (const result of [a.add(a), a.exp(), a.cumsum(0), np.sort(a), a.astype("int32")]) {
        assert.deepEqual(result.strides, [4 * length, 4]);
      }
    }
  }
});

test("an unknown option throws and lists the right ones", () => {
  assertThrows(() => np.sum(matrix(), { keepDims: true }), TypeError, /sum/, /keepDims/, /axis/, /keepdims/);
  assertThrows(() => matrix().add(1, { output: matrix() }), TypeError, /add/, /output/, /out\b/);
  assertThrows(() => np.config({ promotions: "safe" }), TypeError, /promotions/, /fusion/);
});

test("an option cannot be given twice, and out takes no position", () => {
  assertThrows(() => np.sum(matrix(), 0, { axis: 1 }), TypeError, /axis/);
  assertThrows(() => np.add(matrix(), 1, matrix()), TypeError, /add/);
});
