// Functions that edit a signal's spectrum.

import { define } from "../api/define.js";
import type { Numeric } from "../api/signature-types.js";
import { asUser } from "../core/call-depth.js";
import { asArray } from "../core/convert.js";
import { complexType, inexactType, isComplex, realType, workingType } from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import { Layout, replaced, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert, filled } from "../core/step.js";
import { Complex, choice, integer, isGiven } from "../core/values.js";
import { requireDimensions, sliced } from "../core/views.js";
import { fft, fftfreq, fftshift, ifft, irfft, rfft } from "../fft/index.js";
import { add, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { fromParts } from "../ops/elementwise/complex-parts.js";
import { resized } from "../ops/parameters/axes.js";
import { requireReal } from "../ops/parameters/floats.js";
import { joined } from "./extension.js";
import { backward, DESIGNED, lengthOf, linesOf, stretch, swappedLast } from "./parameters.js";
import { isNamed, type Window, windowOf } from "./windows.js";

/**
 * The analytic signal along `axis`, of length `N`. Its magnitude is the envelope, and its imaginary part the Hilbert
 * transform.
 */
export const hilbert = define("hilbert", ["x", "N?", "axis?"], (x: ArrayLike, N?: number | null, axis?: number) => {
  const [lines, along] = linesOf(x, axis ?? -1);
  const n = integer(N ?? lengthOf(lines), "N", 1);
  // Multiplying by -i makes the zero and Nyquist terms imaginary, and `irfft` ignores those parts, as is needed here.
  const turned = irfft(multiply(rfft(requireReal(lines), n), new Complex(0, -1)), n);
  const given = convert(resized(lines, lines.ndim - 1, n), turned.type);
  return swappedLast(
    fromParts((part) => (part === 0 ? given : turned)),
    along,
  );
});

/** A weight for each frequency: a window, the weights in the order of `fftfreq`, or a function of those frequencies. */
export type SpectralWindow = Window | ArrayLike | ((frequencies: NdArray) => ArrayLike);

function spectralWeights(window: unknown, n: number): NdArray {
  if (isNamed(window)) return fftshift(windowOf(window, n, true));
  const weights = asArray(
    typeof window === "function" ? asUser(window as (f: NdArray) => unknown, fftfreq(n)) : window,
  );
  if (weights.ndim === 1 && weights.size === n) return weights;
  throw new RangeError(`the window must have shape [${n}], not ${showShape(weights.shape)}`);
}

/** Weights take the precision of the spectrum. */
const weighted = (spectrum: NdArray, weights: NdArray): NdArray =>
  multiply(spectrum, convert(weights, isComplex(weights.type) ? spectrum.type : realType(spectrum.type)));

function resampleReal(lines: NdArray, num: number, weights: NdArray | undefined): NdArray {
  const n = lengthOf(lines);
  const shared = Math.min(n, num);
  const count = (shared >> 1) + 1;
  let half = stretch(rfft(lines, { norm: "forward" }), 0, count);
  if (weights) {
    const mirrored = joined(stretch(weights, 0, 1), backward(stretch(weights, n - count + 1)));
    half = weighted(half, multiply(add(stretch(weights, 0, count), mirrored), 0.5));
  }
  // An even length has one Nyquist bin, where a longer spectrum has a positive and a negative one.
  if (shared % 2 === 0 && num !== n)
    half = joined(stretch(half, 0, count - 1), multiply(stretch(half, count - 1), num < n ? 2 : 0.5));
  return irfft(half, num, { norm: "forward" });
}

function resampleSpectrum(spectrum: NdArray, num: number): NdArray {
  const n = lengthOf(spectrum);
  const shared = Math.min(n, num);
  const zeros = (count: number): NdArray =>
    filled(Layout.of(replaced(spectrum.shape, spectrum.ndim - 1, count)), 0, spectrum.type);
  const middle = (): NdArray[] => {
    if (shared % 2 === 1) return [zeros(num - shared)];
    const highest = stretch(spectrum, shared / 2, 1);
    if (num <= n) return [num === n ? highest : add(highest, stretch(spectrum, n - shared / 2, 1))];
    return [multiply(highest, 0.5), zeros(num - n - 1), multiply(highest, 0.5)];
  };
  const pairs = (shared - 1) >> 1;
  const kept = joined(stretch(spectrum, 0, pairs + 1), ...middle(), stretch(spectrum, n - pairs));
  return ifft(multiply(kept, num / n));
}

type Options = { axis?: Numeric; window?: SpectralWindow | null; domain?: "time" | "freq" };
type Rest = [axis?: Numeric, window?: SpectralWindow | null, domain?: "time" | "freq"] | [options: Options];

/** The signatures of `resample`, which gives the new times as well if it is given the old ones. */
export interface Resample {
  (x: ArrayLike, num: Numeric, options: Options & { t: ArrayLike }): [y: NdArray, t: NdArray];
  (x: ArrayLike, num: Numeric, t: ArrayLike, ...rest: Rest): [y: NdArray, t: NdArray];
  (x: ArrayLike, num: Numeric, options?: Options): NdArray;
  (x: ArrayLike, num: Numeric, t: null, ...rest: Rest): NdArray;
}

/**
 * Resamples a periodic signal to `num` samples along `axis`, the first by default, by FFT. Given the times `t`, it
 * gives `[y, t]`.
 */
export const resample = define(
  "resample",
  ["x", "num", "t?", "axis?", "window?", "domain?"],
  (
    x: ArrayLike,
    num: number,
    t?: ArrayLike | null,
    axis?: number,
    window?: SpectralWindow | null,
    domain?: "time" | "freq",
  ) => {
    const [lines, along] = linesOf(x, axis ?? 0);
    const [n, count] = [lengthOf(lines), integer(num, "num", 1)];
    if (n === 0) throw new RangeError("the signal has no samples");
    const inTime = choice(domain, "domain", ["time", "freq"]) === 0;
    const weights = isGiven(window) ? spectralWeights(window, n) : undefined;
    const ofSpectrum = (spectrum: NdArray): NdArray =>
      resampleSpectrum(weights ? weighted(spectrum, weights) : spectrum, count);
    const spectrum = (): NdArray =>
      inTime ? fft(lines) : convert(lines, complexType(workingType(inexactType(lines.type))));
    const y = swappedLast(
      inTime && !isComplex(lines.type) ? resampleReal(lines, count, weights) : ofSpectrum(spectrum()),
      along,
    );
    if (!isGiven(t)) return y;
    const times = requireDimensions(asArray(t), 1, 1);
    if (times.size < 2) throw new RangeError("t must hold at least two times");
    const [first, second] = [sliced(times, 0, 0, 1), sliced(times, 0, 1, 1)];
    return [y, add(first, multiply(subtract(second, first), sequence(0, n / count, count, DESIGNED)))];
  },
) as Resample;
