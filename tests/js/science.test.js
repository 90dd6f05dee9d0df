// Transforms, statistics and searches against their definitions, on drawn input and on long input.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertNear, assertStillWorks, assertThrows, listOf, nameOf, noise, ramp } from "./support/arrays.js";
import { VERIFIERS } from "./support/oracle/verifiers.js";
import { forAll } from "./support/properties.js";

const between = (min, max) => fc.integer({ min, max });
const wholes = (minLength = 0) => fc.array(between(-9, 9), { minLength, maxLength: 60, size: "max" });
const ascending = (values) => values.toSorted((a, b) => a - b);
const distinct = (values) => ascending([...new Set(values)]);
const count = (values, predicate) => values.filter(predicate).length;
const assertValues = (a, values) => assert.deepEqual(a.add(0).toArray(), values);

/** Some elements of a signal's spectrum, by the definition. */
function spectrumAt(signal, frequencies) {
  const n = signal.length;
  const turns = np.array(frequencies).get(":, None").mul(np.arange(n)).mod(n);
  return np.exp(turns.mul(np.complex(0, (-2 * Math.PI) / n))).matmul(signal.astype("complex128"));
}

test("a transform of any length is the sum that defines it", () => {
  forAll(60, [between(1, 400)], (n) => {
    const signal = noise([n], "complex128");
    assertNear(
      np.fft.fft(signal),
      spectrumAt(
        signal,
        listOf(n, (k) => k),
      ),
      1e-13,
    );
    assertNear(
      np.fft.rfft(signal.real),
      spectrumAt(
        signal.real,
        listOf((n >> 1) + 1, (k) => k),
      ),
      1e-13,
    );
  });
});

test("long transforms are right and invert, whatever the factors of their length", () => {
  for (const n of [2 ** 18, 100_003, 2 * 50_021, 3 ** 7 * 35]) {
    for (const [dtype, tolerance] of [
      ["float32", 1e-5],
      ["float64", 1e-12],
    ]) {
      np.scope(() => {
        const signal = noise([n], dtype);
        const some = [0, 1, 777, n >> 1];
        const [half, whole] = [np.fft.rfft(signal), np.fft.fft(signal)];
        for (const spectrum of [half, whole]) assertNear(spectrum.get(some), spectrumAt(signal, some), tolerance);
        assertNear(np.fft.irfft(half, n), signal, tolerance);
        assertNear(np.fft.ifft(whole), signal, tolerance);
      });
    }
  }
});

test("a transform of several axes is one of each in turn, and keeps energy under ortho", () => {
  forAll(40, [fc.array(between(1, 23), { minLength: 1, maxLength: 3 })], (shape) => {
    const a = noise(shape);
    const spectrum = np.fft.fftn(a, { norm: "ortho" });
    assertNear(
      spectrum,
      shape.reduce((x, _, axis) => np.fft.fft(x, { axis, norm: "ortho" }), a),
      1e-13,
    );
    assertNear(np.linalg.norm(spectrum), np.linalg.norm(a), 1e-13);
    assertNear(np.fft.irfftn(np.fft.rfftn(a), shape), a, 1e-13);
  });
});

test("NaN spoils only its own line of a transform", () => {
  const a = noise([6, 16]).at(2, 3).set(NaN);
  for (const transform of [np.fft.fft, np.fft.rfft, np.fft.irfft]) {
    assertValues(np.flatnonzero(np.isnan(transform(a)).any(1)), [2]);
  }
});

test("operations on sets agree with JavaScript's Set", () => {
  forAll(150, [wholes(), wholes(), fc.constantFrom("int8", "int64", "float32", "float64")], (x, y, dtype) => {
    const [a, b] = [np.array(x, dtype), np.array(y, dtype)];
    const [values, firsts, inverse, counts] = np.unique(a, true, true, true);
    assertValues(values, distinct(x));
    assertValues(
      firsts,
      distinct(x).map((v) => x.indexOf(v)),
    );
    assertValues(values.get(inverse), x);
    assertValues(
      counts,
      distinct(x).map((v) => count(x, (w) => w === v)),
    );
    assertValues(np.union1d(a, b), distinct([...x, ...y]));
    assertValues(np.intersect1d(a, b), distinct(x.filter((v) => y.includes(v))));
    assertValues(np.setdiff1d(a, b), distinct(x.filter((v) => !y.includes(v))));
    assertValues(np.setxor1d(a, b), distinct([...x, ...y].filter((v) => x.includes(v) !== y.includes(v))));
    assert.deepEqual(
      np.isin(a, b).toArray(),
      x.map((v) => y.includes(v)),
    );
  });
});

test("searches and histograms count the elements that they should", () => {
  forAll(150, [wholes(), wholes(), between(1, 40)], (x, y, bins) => {
    assertValues(
      np.searchsorted(ascending(x), y),
      y.map((v) => count(x, (w) => w < v)),
    );
    assertValues(
      np.searchsorted(ascending(x), y, "right"),
      y.map((v) => count(x, (w) => w <= v)),
    );
    const tenths = x.map((v) => v / 10);
    const [counts, edges] = np.histogram(tenths, bins, [-0.7, 0.9]).map((a) => a.toArray());
    const isIn = (i) => (v) => v >= edges[i] && (v < edges[i + 1] || (i === bins - 1 && v === edges[bins]));
    assert.deepEqual(
      counts,
      listOf(bins, (i) => count(tenths, isIn(i))),
    );
  });
});

test("convolution multiplies polynomials", () => {
  forAll(100, [wholes(1), wholes(1)], (p, q) => {
    const products = listOf(p.length + q.length - 1, (k) => p.reduce((sum, v, i) => sum + v * (q[k - i] ?? 0), 0));
    assertValues(np.convolve(p, q), products);
    assertValues(np.correlate(p, q.toReversed(), "full"), products);
  });
});

test("einsum is the sum over every letter, for any subscripts", () => {
  const LENGTHS = { a: 2, b: 3, c: 4, d: 1, e: 5 };
  const letters = Object.keys(LENGTHS);
  const terms = fc.array(fc.array(fc.constantFrom(...letters), { maxLength: 3 }), { minLength: 1, maxLength: 4 });
  forAll(300, [terms, fc.shuffledSubarray(letters)], (inputs, kept) => {
    const used = [...new Set(inputs.flat())];
    const output = kept.filter((letter) => used.includes(letter));
    const order = [...output, ...used.filter((letter) => !output.includes(letter))];
    const grids = np.ix(...order.map((letter) => np.arange(LENGTHS[letter]).astype("int32")));
    const operands = inputs.map((term, salt) =>
      noise(
        term.map((letter) => LENGTHS[letter]),
        "float64",
        salt,
      ),
    );
    const spread = operands.map((a, k) => a.get(...inputs[k].map((letter) => grids[order.indexOf(letter)])));
    const summed = listOf(order.length - output.length, (i) => output.length + i);
    const subscripts = `${inputs.map((term) => term.join(""))}->${output.join("")}`;
    const expected = spread.reduce((a, b) => a.mul(b)).sum(summed);
    assertNear(np.einsum(subscripts, ...operands).add(1), expected.add(1), 1e-12, subscripts);
  });
});

test("einsum takes NumPy's spellings of its options", () => {
  const result = np.einsum("i,j", [1, 2], [3, 4], { out: null, order: "f" });
  assert.deepEqual(result.ravel("f").tolist(), [3, 6, 4, 8]);
  assert.ok(result.flags.fContiguous);
});

test("einsum contracts a chain in an order that keeps it small", () => {
  // In the order written, the first product would have 2^32 elements.
  const a = noise([256, 256]);
  assertNear(np.einsum("ab,cd,bc->ad", a, a, a), a.matmul(a).matmul(a), 1e-13);
});

test("selection from long input agrees with sorting, in any arrangement", () => {
  const n = 300_001;
  const [drawn, rising] = [noise([n], "float32"), ramp(n)];
  const arrangements = [
    drawn,
    rising,
    np.flip(rising),
    rising.sub(n >> 1).abs(),
    rising.mod(2),
    rising.mod(547),
    drawn.mul(3).floor(),
  ];
  for (const a of arrangements) {
    const sorted = np.sort(a);
    assert.equal(np.median(a).item(), sorted.item(n >> 1));
    assertValues(
      np.quantile(a, [0, 0.25, 0.999], { method: "lower" }),
      sorted.get([0, 75_000, 299_700]).add(0).toArray(),
    );
    for (const name of ["partition", "argpartition"]) {
      assert.equal(VERIFIERS[name](np[name](a, [5, n >> 1]), [a, [5, n >> 1]], {}), undefined);
    }
  }
});

test("functions that write in place give back their target, and reach the array that it is a view of", () => {
  for (const write of [
    (view) => np.put(view, [0, 3], 7),
    (view) => np.putAlongAxis(view, [[0], [1]], 7, 1),
    (view) => np.fillDiagonal(view, 7),
    (view) =>
      np.copyto(view, [
        [7, 0],
        [0, 7],
      ]),
  ]) {
    const base = np.zeros([2, 4], "int32");
    const view = base.get(":, ::2");
    assert.equal(write(view), view);
    assertValues(base.ravel(), [7, 0, 0, 0, 0, 0, 7, 0]);
  }
});

for (const call of [
  (a) => np.convolve(a, [1, 1, 1]),
  (a) => np.correlate(a, [1, 1]),
  (a) => np.polyval([1, 0, 0], a),
  (a) => np.dot(a, [1, 1, 1]),
  (a) => np.matmul([1, 1, 1], a),
  (a) => np.inner(a, [1, 1, 1]),
  (a) => np.vdot(a, [1, 1, 1]),
  (a) => np.vecdot(a, [1, 1, 1]),
  (a) => np.tensordot(a, [1, 1, 1], 1),
  (a) => np.einsum("i,i", a, [1, 1, 1]),
  (a) => np.cross(a, [0, 0, 1]),
  (a) => np.outer(a, [2]),
  (a) => np.kron(a, [2]),
]) {
  test(`${nameOf(call)} does not wrap`, () => {
    const values = [200, 200, 100];
    let result;
    try {
      result = call(np.array(values, "uint8"));
    } catch (error) {
      return assert.ok(error instanceof RangeError && /astype/.test(error.message), error);
    }
    assertValues(result, call(np.array(values)).add(0).toArray());
  });
}

const HUGE = 2 ** 31 - 1;
const spreadOut = (...shape) => np.broadcastTo(1, shape);

for (const call of [
  () => np.fft.fft([1, 2], HUGE),
  () => np.fft.irfft2(np.ones([2, 2]), [2 ** 16, 2 ** 16]),
  () => np.fft.fftfreq(HUGE),
  () => np.linalg.inv(spreadOut(2 ** 16, 2 ** 16)),
  () => np.linalg.svd(np.ones([100_000, 2])),
  () => np.linalg.qr(np.ones([100_000, 2]), "complete"),
  () => np.histogram([1, 2], HUGE),
  () => np.histogram([0, 1, 1, 2, 2, 3, 1e15], "fd"),
  () => np.histogramdd(np.ones([2, 12])),
  () => np.bincount([HUGE]),
  () => np.outer(spreadOut(2 ** 16), spreadOut(2 ** 16)).compute(),
  () => np.kron(spreadOut(2 ** 16), spreadOut(2 ** 16)).compute(),
  () => np.cov(np.ones([100_000, 2])),
  () => np.indices([2 ** 16, 2 ** 16]),
  () => np.triuIndices(2 ** 17),
  () => np.hanning(HUGE),
  () => np.polyfit([1, 2], [1, 2], HUGE),
  () => np.polyint([1], HUGE),
  () => np.roots(np.ones([100_000])),
  () => np.unpackbits(np.ones([2, 2], "uint8"), 1, HUGE),
  () => np.median(spreadOut(2 ** 16, 2 ** 15)),
]) {
  test(`${nameOf(call)} is refused for its size`, () => {
    assertThrows(call, RangeError);
    assertStillWorks();
  });
}

test("an FFT round trip keeps its digits at lengths with large prime factors", () => {
  for (const length of [97, 101, 257, 6 * 769, 101 * 103, 12_289, 65_537]) {
    // With a mean far from 0, a bias in the transform's factors adds up.
    const x = noise([length]).add(2);
    assertNear(np.fft.ifft(np.fft.fft(x)), x, 1e-14, `fft at ${length}`);
    assertNear(np.fft.irfft(np.fft.rfft(x), length), x, 1e-14, `rfft at ${length}`);
  }
});
