// What SciPy's cases cannot show of `np.signal`: streaming, callbacks, limits and the lifetimes of results.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertClose, assertThrows } from "./support/arrays.js";

const { signal } = np;
const noise = (n, dtype = "float64") => np.random.defaultRng(n).standardNormal([n]).astype(dtype);

test("blocks of any lengths give the bits of the whole signal, and float32 stays float32", () => {
  const lengths = fc.array(fc.integer({ min: 0, max: 300 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(fc.integer({ min: 1, max: 11 }), lengths, (order, blocks) => {
    const x = noise(1500, "float32");
    const [[b, a], sos] = [signal.butter(order, 0.3), signal.butter(order, 0.3, { output: "sos" })];
    for (const [filter, rest] of [
      [(block, zi) => signal.lfilter(b, a, block, { zi }), np.zeros([order])],
      [(block, zi) => signal.lfilter(b, 1, block, { zi }), np.zeros([order])],
      [(block, zi) => signal.sosfilt(sos, block, { zi }), np.zeros([sos.length, 2])],
    ]) {
      let [state, end] = [rest, 0];
      const parts = blocks.map((length) => {
        end += length;
        const [y, next] = filter(x.get(np.slice(end - length, end)), state);
        state = next;
        return y;
      });
      const [whole, last] = filter(x.get(np.slice(0, end)), rest);
      assert.equal(whole.dtype, "float32");
      assert.ok(np.arrayEqual(np.concatenate(parts), whole) && np.arrayEqual(state, last));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a filter gives the same values inside grad as outside", () => {
  const [b, a] = signal.butter(4, 0.3);
  for (const n of [0, 2, 40]) {
    const run = (zi) => signal.lfilter(b.mul(3), a.mul(2), noise(n), { zi });
    const [tracked] = np.vjp(run, noise(4));
    for (const [i, expected] of run(noise(4)).entries()) assertClose(tracked[i], expected, 1e-12);
  }
});

test("functions can stand for a detrending and for a spectral window", () => {
  const x = noise(600);
  const centred = (segments) => segments.sub(segments.mean(-1, { keepdims: true }));
  assertClose(signal.welch(x, { detrend: centred })[1], signal.welch(x)[1], 1e-12);
  const window = (f) => f.cos();
  assertClose(signal.resample(x, 50, { window }), signal.resample(x, 50, { window: window(np.fft.fftfreq(600)) }), 0);
});

test("the peaks of a long rising signal keep their properties after the call", () => {
  const x = np.arange(200_001).add(np.arange(200_001).mod(2).mul(3));
  const [peaks, { prominences, leftBases }] = signal.findPeaks(x, { prominence: 0 });
  assert.ok(np.arrayEqual(peaks, np.arange(1, 200_001, 2)));
  assert.deepEqual([prominences.min().item(), prominences.max().item(), leftBases.max().item()], [2, 2, 0]);
});

test("errors name the fix", () => {
  assertThrows(() => signal.butter(4, 1000), RangeError, /give fs/);
  assertThrows(() => signal.sosfilt(signal.butter(4, 0.3), noise(9)), RangeError, /output: "sos"/);
  assertThrows(() => signal.lfilter([1], [1, 0.5], noise(9), { zi: [0, 0] }), RangeError, /\[1\]/, /lfilterZi/);
  assertThrows(() => signal.lfilterZi([1], [1, -1]), RangeError, /steady state/);
  assertThrows(() => signal.getWindow("kaiser", 8), RangeError, /\["kaiser", beta\]/);
  assertThrows(() => signal.peakWidths(noise(9), [4], 0.5, [[1], [5], [6]]), RangeError, /between its bases/);
  assertThrows(() => signal.resamplePoly(noise(9), 2 ** 31, 3), RangeError, /limit/);
  assertThrows(
    () => np.grad((window) => signal.resamplePoly(noise(9), 2, 1, { window }).sum())(noise(3)),
    TypeError,
    /gradient/,
  );
});
