// The layers of np.nn at sizes that are cut into blocks, beside their definitions. PyTorch's cases are all small.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertNear, assertThrows, noise } from "./support/arrays.js";
import { forAll } from "./support/properties.js";

const between = (min, max) => fc.integer({ min, max });
const pairOf = (min, max) => fc.tuple(between(min, max), between(min, max));

/** For each tap in turn, its row and column and what it reads in every window. */
function* tapsOf(x, taps, { stride = [1, 1], padding = [0, 0], dilation = [1, 1] }, fill = 0) {
  const padded = np.pad(x, [[0, 0], [0, 0], ...padding.map((each) => [each, each])], { constantValues: fill });
  const along = (axis, tap) =>
    np.slice(tap * dilation[axis], padded.shape[2 + axis] - (taps[axis] - 1 - tap) * dilation[axis], stride[axis]);
  for (let i = 0; i < taps[0]; i++)
    for (let j = 0; j < taps[1]; j++) yield [i, j, padded.get("...", along(0, i), along(1, j))];
}

function convolveByTaps(x, w, options) {
  const { groups = 1 } = options;
  const terms = Array.from(tapsOf(x, w.shape.slice(2), options), ([i, j, read]) => {
    const [images, , rows, columns] = read.shape;
    const filters = w.get("...", i, j).reshape(groups, -1, w.shape[1]);
    return filters.matmul(read.reshape(images, groups, w.shape[1], -1)).reshape(images, -1, rows, columns);
  });
  return terms.reduce((sum, term) => sum.add(term));
}

/** Checks the value and every gradient of `fn` against those of `definition` in `float64`. */
function assertSameDerivatives(fn, definition, inputs, tolerance) {
  np.scope(() => {
    const [actual, pullback] = np.vjp(fn, ...inputs);
    const [expected, pullExpected] = np.vjp(definition, ...inputs.map((input) => input.astype("float64")));
    assertNear(actual, expected, tolerance);
    assertNear(fn(...inputs), expected, tolerance);
    const cotangent = noise(actual.shape, actual.dtype, 9);
    const gradients = pullExpected(cotangent);
    for (const [i, gradient] of pullback(cotangent).entries())
      assertNear(gradient, gradients[i], tolerance, `gradient ${i}`);
  });
}

// This comes first, while the heap has no room to hide them in.
test("neither the windows of a convolution nor the scores of attention are stored", () => {
  const [x, w, rows] = [
    noise([1, 8, 200, 200], "float32"),
    noise([8, 8, 9, 9], "float32"),
    noise([4000, 8], "float32"),
  ];
  const before = np.memory().heapBytes;
  np.grad((x, w) => np.nn.conv2d(x, w).sum(), { argnums: [0, 1] })(x, w);
  np.grad((rows) => np.nn.scaledDotProductAttention(rows, rows, rows).sum())(rows);
  assert.ok(np.memory().heapBytes - before < 24e6, "the windows would take 95 MB, and the scores 64 MB");
});

const SLIDES = fc.record({ stride: pairOf(1, 3), padding: pairOf(0, 3), dilation: pairOf(1, 3) });
const LENGTHS = fc.oneof(pairOf(13, 40), fc.tuple(between(13, 15), between(200, 600)));

test("convolutions are sums over their taps", () => {
  const counts = fc.tuple(
    between(1, 3),
    fc.constantFrom(1, 1, 2, 9),
    fc.constantFrom(1, 3, 37),
    fc.constantFrom(1, 2, 7, 90),
  );
  const dtypes = fc.constantFrom("float32", "float64");
  forAll(
    50,
    [counts, LENGTHS, pairOf(1, 5), SLIDES, dtypes],
    ([images, groups, channels, filters], lengths, taps, slides, dtype) => {
      fc.pre(images * groups * channels * filters * lengths[0] * lengths[1] < 1e7);
      // The channels lie last in memory, as those of a picture do.
      const x = noise([images, ...lengths, groups * channels], dtype).transpose(0, 3, 1, 2);
      const [w, options] = [noise([groups * filters, channels, ...taps], dtype, 1), { ...slides, groups }];
      const calls = [np.nn.conv2d, convolveByTaps].map((fn) => (x, w) => fn(x, w, options));
      assertSameDerivatives(...calls, [x, w], dtype === "float32" ? 1e-5 : 1e-13);
    },
  );
});

test("Winograd's method keeps its bound on the error", () => {
  forAll(
    25,
    [between(1, 20), between(8, 150), between(8, 40), pairOf(3, 40), pairOf(0, 2)],
    (images, channels, filters, lengths, padding) => {
      fc.pre(images * channels * lengths[0] * lengths[1] < 3e5);
      np.scope(() => {
        const [x, w] = [
          noise([images, channels, ...lengths], "float32"),
          noise([filters, channels, 3, 3], "float32", 1),
        ];
        const [exact, magnitudes] = [np.positive, np.abs].map((fn) =>
          convolveByTaps(fn(x).astype("float64"), fn(w).astype("float64"), { padding }),
        );
        const error = np
          .abs(np.nn.conv2d(x, w, { padding }).sub(exact))
          .max()
          .item();
        assert.ok(error < 2e-6 * magnitudes.max().item(), `off by ${error}`);
      });
    },
  );
});

test("an infinity spoils only the windows that hold it", () => {
  const x = np.ones([1, 32, 20, 20], "float32");
  x.set(0, 3, 9, 9, Infinity);
  const result = np.nn.conv2d(x, np.ones([32, 32, 3, 3], "float32"), { padding: 1 });
  assert.deepEqual([np.isinf(result).sum().item(), np.isnan(result).sum().item()], [9 * 32, 0]);
});

test("taps that lie far apart need no room between them", () => {
  const [x, far] = [noise([1, 2, 5, 5]), 1e8];
  const result = np.nn.conv2d(x, np.ones([1, 2, 3, 3]), { dilation: far, padding: far });
  assertNear(result, x.sum(1, { keepdims: true }), 1e-15);
});

test("pools are the largest and the mean of their taps", () => {
  forAll(
    30,
    [between(1, 70), LENGTHS, pairOf(2, 4), pairOf(1, 3), pairOf(0, 1)],
    (channels, lengths, size, stride, padding) => {
      const [x, options] = [noise([2, channels, ...lengths]), { stride, padding }];
      const taps = (x, fill) => np.stack(Array.from(tapsOf(x, size, options, fill), (tap) => tap[2]));
      assertSameDerivatives(
        (x) => np.nn.maxPool2d(x, size, options),
        (x) => taps(x, -Infinity).max(0),
        [x],
        1e-14,
      );
      assertSameDerivatives(
        (x) => np.nn.avgPool2d(x, size, options),
        (x) => taps(x, 0).mean(0),
        [x],
        1e-14,
      );
    },
  );
});

test("maxPool2d keeps NaN, infinities and dtypes", () => {
  const x = np.array([[[-Infinity, -Infinity, 1, NaN, 2, 3]]]);
  const pool = (x) => np.nn.maxPool2d(x, [1, 2], { padding: [0, 1] });
  for (const result of [pool(x), np.vjp(pool, x)[0]]) assert.deepEqual(result.toArray(), [[[-Infinity, 1, NaN, 3]]]);
  for (const dtype of ["uint8", "int64", "float16"]) {
    const result = pool(np.array([[[4, 1, 7]]], dtype));
    assert.deepEqual([result.dtype, result.astype("float64").toArray()], [dtype, [[[4, 7]]]]);
  }
});

test("attention in blocks is attention", () => {
  const leading = fc.constantFrom([], [3], [2, 5]);
  const masks = fc.constantFrom("none", "causal", "keys", "added");
  forAll(25, [leading, pairOf(1, 500), masks, fc.boolean()], (lead, [queries, keys], kind, isShared) => {
    const own = isShared ? lead.map(() => 1) : lead;
    const inputs = [
      [...lead, queries, 6],
      [...own, keys, 6],
      [...own, keys, 3],
    ].map((shape, i) => noise(shape, "float64", i));
    if (kind === "added") inputs.push(noise([queries, keys], "float64", 4));
    const seen =
      kind === "causal"
        ? np.tri(queries, keys).gt(0)
        : np
            .arange(keys)
            .mod(3)
            .lt(kind === "keys" ? 1 : 3);
    const options = { isCausal: kind === "causal", mask: kind === "keys" ? seen : null };
    const definition = (q, k, v, added = 0) =>
      np.nn.softmax(np.where(seen, q.matmul(k.swapaxes(-1, -2)).div(Math.sqrt(6)).add(added), -Infinity)).matmul(v);
    const fn = (q, k, v, mask = options.mask) => np.nn.scaledDotProductAttention(q, k, v, { ...options, mask });
    fc.pre(keys > 3 && queries > 3);
    assertSameDerivatives(fn, definition, inputs, 1e-12);
  });
});

test("empty batches give empty results, and zero gradients", () => {
  const [x, w] = [np.zeros([0, 2, 5, 5]), np.ones([3, 2, 2, 2])];
  assert.deepEqual(np.nn.maxPool2d(np.nn.conv2d(x, w), 2).shape, [0, 3, 2, 2]);
  assert.equal(
    np
      .grad((w) => np.nn.conv2d(x, w).sum())(w)
      .any()
      .item(),
    false,
  );
});

test("bad shapes and parameters are named", () => {
  const [x, w] = [np.ones([1, 3, 8, 8]), np.ones([4, 3, 3, 3])];
  for (const [call, message] of [
    [() => np.nn.conv2d(x.transpose(0, 2, 3, 1), w), /takes 3 channels, but the input has 8/],
    [() => np.nn.conv2d(x, w.get(0)), /weight must have 4 dimensions/],
    [() => np.nn.conv2d(x, w, [1, 2]), /bias must have shape \[4\]/],
    [() => np.nn.conv2d(x, w, { dilation: 4 }), /a window of 9 does not fit a length of 8/],
    [() => np.nn.conv2d(x, w, { stride: 0 }), /stride must be at least 1/],
    [() => np.nn.conv2d(x, w, { stride: [1, 1, 1] }), /one number or two/],
    [() => np.nn.conv2d(x, w, { stride: 2, padding: "same" }), /needs a stride of 1/],
    [() => np.nn.conv2d(x, w, { groups: 3 }), /3 groups do not divide/],
    [() => np.nn.conv2d(x, w, { padding: 1e6 }), /the limit/],
    [() => np.nn.convTranspose2d(x, w.swapaxes(0, 1), { outputPadding: 1 }), /less than the stride/],
    [() => np.nn.maxPool2d(x, 2, { padding: 2 }), /at most half/],
    [() => np.nn.layerNorm(x, [1, 2]), /weight must have shape \[8\]/],
    [() => np.nn.scaledDotProductAttention(x, x.get("..., :4"), x), /agree on their last axis/],
  ])
    assertThrows(call, RangeError, message);
  assertThrows(() => np.nn.scaledDotProductAttention(x, x, x, { mask: x.astype("int32") }), TypeError, /mask/);
});

test("16-bit arrays give 16-bit results, and beside float32 they are widened", () => {
  const [x, w] = [noise([2, 3, 6, 6], "float16"), noise([3, 3, 2, 2], "float16", 1)];
  for (const layer of [
    (x) => np.nn.conv1d(x.get(0), w.get("..., 0").repeat(2, 1)),
    (x) => np.nn.convTranspose1d(x.get(":, :, 0"), w.get("..., 0")),
    (x) => np.nn.conv2d(x, w),
    (x) => np.nn.convTranspose2d(x, w),
    (x) => np.nn.adaptiveAvgPool2d(x, 4),
    (x) => np.nn.layerNorm(x, w.ravel().get(":6")),
    (x) => np.nn.rmsNorm(x),
    (q) => np.nn.scaledDotProductAttention(q, x, x),
  ]) {
    const [narrow, wide] = [layer(x), layer(x.astype("float32"))];
    assert.deepEqual([narrow.dtype, wide.dtype], ["float16", "float32"]);
    assert.ok(np.arrayEqual(narrow, wide.astype("float16")));
  }
});
