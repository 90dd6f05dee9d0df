// Matrix products take a different way for each shape, layout and width of weights. Small whole numbers make all exact.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertNear, noise } from "./support/arrays.js";
import { forAll } from "./support/properties.js";

const NARROW = ["float16", "bfloat16", "int8", "uint8"];
const upTo = (...limits) => fc.oneof(...limits.map((max) => fc.integer({ min: 1, max })));
const LAYOUT = fc.record({ isTurned: fc.boolean(), gap: fc.constantFrom(0, 3) });

function matrix(rows, columns, dtype, { isTurned, gap }) {
  const [lines, length] = isTurned ? [columns, rows] : [rows, columns];
  const values = noise([lines, length + gap])
    .mul(9)
    .add(dtype === "uint8" ? 200 : 0);
  const array = values.round().astype(dtype).get(":", np.slice(length));
  return isTurned ? array.T : array;
}

const bySums = (x, w) => np.sum(x.astype("float64").get("..., None").mul(w.astype("float64")), -2);

// This comes first, while the heap has no room to hide a copy in.
test("narrow and transposed weights are not copied", () => {
  const x = noise([3, 3000], "float32");
  for (const dtype of NARROW) {
    const w = np.ones([3000, 3000], dtype).compute();
    const before = np.memory().heapBytes;
    for (const weights of [w, w.T])
      assertNear(x.matmul(weights), np.broadcastTo(x.sum(1, { keepdims: true }), [3, 3000]), 1e-4);
    assert.ok(np.memory().heapBytes - before < 2 ** 21);
    w.dispose();
  }
});

test("every way to a product gives the sums", () => {
  const dtypes = fc.constantFrom("float32", "float64", "int32", "int64", ...NARROW);
  forAll(
    400,
    [upTo(2, 6, 40, 300), upTo(70, 300, 9000), upTo(20, 200, 700), dtypes, LAYOUT, LAYOUT],
    (m, k, n, dtype, ...layouts) => {
      fc.pre(m * k * n < 3e6);
      np.scope(() => {
        const [x, w] = [
          matrix(m, k, NARROW.includes(dtype) ? "float32" : dtype, layouts[0]),
          matrix(k, n, dtype, layouts[1]),
        ];
        assert.ok(np.arrayEqual(x.matmul(w), bySums(x, w)));
      });
    },
  );
});

test("every finite 16-bit weight is read exactly", () => {
  for (const dtype of ["float16", "bfloat16"]) {
    const all = np.frombuffer(np.arange(65536).astype("uint16").toTypedArray().buffer, dtype);
    const w = np.where(np.isfinite(all), all, 0).astype(dtype).reshape(256, 256);
    for (const weights of [w, w.T])
      assert.ok(np.arrayEqual(np.eye(256, { dtype: "float32" }).matmul(weights), weights));
  }
});

test("narrow weights take inputs of any size", () => {
  for (const dtype of NARROW) {
    for (const size of [1e-30, 1, 1e6, 1e32]) {
      const [x, w] = [noise([2, 100], "float32").mul(size), matrix(100, 70, dtype, { gap: 0 })];
      assertNear(x.matmul(w), bySums(x, w), 1e-5, `${dtype} times ${size}`);
    }
  }
});

test("an infinity or a NaN that is written among float16 weights shows", () => {
  const x = np.ones([1, 100], "float32");
  for (const special of [Infinity, -Infinity, NaN]) {
    for (const isTurned of [false, true]) {
      const w = matrix(100, 70, "float16", { isTurned, gap: 0 });
      assert.ok(np.isfinite(x.matmul(w)).all());
      w.set(3, 5, special);
      assert.deepEqual(x.matmul(w).toArray(), bySums(x, w).toArray());
    }
  }
});
