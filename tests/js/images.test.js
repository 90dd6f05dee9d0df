// Resizing against PyTorch, and the properties of `np.ndimage` that SciPy's values do not show.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertClose, assertThrows } from "./support/arrays.js";
import { testEach } from "./support/oracle/pytorch.js";

const { ndimage } = np;
const noise = (shape, seed = 1) => np.random.defaultRng(seed).random(shape);
const assertEqual = (a, b) => assert.deepEqual(a.tolist(), b.tolist());
const largestGap = (a, b) => a.astype("float64").sub(b).abs().max().item();

await testEach(
  "resizing",
  (name) => `resize is PyTorch's interpolate: ${name}`,
  ({ pixels, size, options, expected }) => {
    const resized = (dtype) => np.image.resize(np.array(pixels, dtype), size, { ...options, hasAlpha: false });
    const exact = np.array(expected, "float64");
    assertClose(resized("float64"), exact, 1e-11);
    assert.ok(largestGap(resized("float32"), exact) < 1e-3);
    assert.equal(resized("uint8").dtype, "uint8");
    assert.ok(largestGap(resized("uint8"), exact.clip(0, 255)) < 0.501);
  },
);

test("the colour of a transparent pixel does not bleed into a resized image", () => {
  const [red, clear] = [
    [255, 0, 0, 255],
    [0, 255, 0, 0],
  ];
  const image = np.array([[red, clear, clear, clear]], "uint8");
  assert.deepEqual(np.image.resize(image, [1, 2], "area").tolist(), [
    [
      [255, 0, 0, 128],
      [0, 0, 0, 0],
    ],
  ]);
  assert.deepEqual(
    np.image.resize(image, [1, 2], { method: "area", hasAlpha: false }).get(0, 0).tolist(),
    [128, 128, 0, 128],
  );
});

test("a flat RGBA image stays flat under every method", () => {
  const pixel = np.array([200, 1, 255, 77], "uint8");
  for (const method of ["bilinear", "bicubic", "lanczos3", "lanczos5", "area", "nearest"]) {
    for (const size of [
      [3, 50],
      [90, 7],
    ])
      assertEqual(
        np.image.resize(np.broadcastTo(pixel, [61, 23, 4]), size, method),
        np.broadcastTo(pixel, [...size, 4]),
      );
  }
});

const CALLS = {
  gaussianFilter: (x) => ndimage.gaussianFilter(x, 1.5),
  correlate: (x) => ndimage.correlate(x, np.eye(3)),
  medianFilter: (x) => ndimage.medianFilter(x, 3),
  maximumFilter: (x) => ndimage.maximumFilter(x, { footprint: np.eye(3) }),
  zoom: (x) => ndimage.zoom(x, 1.5),
  rotate: (x) => ndimage.rotate(x, 30, { reshape: false }),
  binaryOpening: (x) => ndimage.binaryOpening(x.gt(0.2)),
  distanceTransformEdt: (x) => ndimage.distanceTransformEdt(x.gt(0.2)),
};

test("views, vmap and compile give what plain calls do, and an empty image an empty result", () => {
  const stack = noise([2, 19, 22]);
  for (const call of Object.values(CALLS)) {
    const expected = np.stack([...stack].map(call));
    assertEqual(np.vmap(call)(stack), expected);
    const compiled = np.compile(call);
    assertEqual(np.stack([...stack].map((image) => compiled(image))), expected);
    const view = stack.get("1, ::-1, 1::2").T;
    assertEqual(call(view), call(view.copy()));
    assert.equal(call(np.zeros([0, 4])).size, 0);
  }
});

test("float16 is worked in float32, and rounded once", () => {
  const image = noise([9, 8]).astype("float16");
  for (const call of [CALLS.gaussianFilter, CALLS.medianFilter, CALLS.zoom, (x) => np.image.resize(x, [4, 5])]) {
    assert.equal(call(image).dtype, "float16");
    assertEqual(call(image), call(image.astype("float32")).astype("float16"));
  }
});

test("an array given as output is filled and returned, even if it is the input", () => {
  const image = noise([30, 40]);
  const expected = ndimage.medianFilter(image, 3);
  assert.equal(ndimage.medianFilter(image, 3, { output: image }), image);
  assertEqual(image, expected);
  assertThrows(() => ndimage.sobel(image, { output: np.zeros([3, 3]) }), RangeError, /shape/);
  const checks = np.indices([40, 40]).sum(0).mod(2);
  assertThrows(() => ndimage.label(checks, { output: "uint8" }), RangeError, /800 labels do not fit/);
});

test("a spline passes through the elements, however short the axis", () => {
  for (const mode of ["reflect", "mirror", "grid-wrap"]) {
    for (let order = 2; order <= 5; order++) {
      const image = noise([2, 3, 1], order);
      assertClose(ndimage.mapCoordinates(image, np.indices(image.shape), { order, mode }), image, 1e-13);
    }
  }
});

test("zoom never loses its last row to rounding", () => {
  for (let to = 2; to < 200; to++)
    assert.ok(
      ndimage
        .zoom(np.ones([29]), to / 29, { order: 1 })
        .min()
        .item() > 0.99,
    );
});

test("coordinates that are not finite, or are huge, stay within the array", () => {
  const coordinates = [[Number.NaN, Number.POSITIVE_INFINITY, -1e300, 2 ** 53]];
  for (const mode of ["reflect", "constant", "nearest", "mirror", "wrap", "grid-constant", "grid-wrap"])
    assertClose(ndimage.mapCoordinates([7, 7, 7], coordinates, { mode, cval: 7 }), [7, 7, 7, 7], 1e-9);
});

test("a shape with no zero is infinitely far from one", () => {
  const [distances, indices] = ndimage.distanceTransformEdt([[1, 1]], { returnIndices: true });
  assert.deepEqual(distances.tolist(), [[Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY]]);
  assert.deepEqual(indices.ravel().tolist(), [-1, -1, -1, -1]);
});

test("a dilation that never settles is refused", () => {
  assertThrows(() => ndimage.binaryDilation([0, 1, 0, 0, 0], [1, 0, 1], -1), RangeError, /never settles/);
});

test("a gradient by weights, by coordinates or through alpha is refused, and is not zero", () => {
  const losses = [
    (x) => ndimage.correlate(x, x),
    (x) => ndimage.convolve1d(x, x.get(0)),
    (x) => ndimage.mapCoordinates(x, x),
    (x) => np.image.resize(x.reshape(2, 1, 4), [1, 1], { hasAlpha: true }),
  ];
  for (const loss of losses) assertThrows(() => np.grad((x) => loss(x).sum())(noise([2, 4])), TypeError, /gradient/);
});
