// Least-squares polynomials: removing a trend, and Savitzky-Golay smoothing.

import { define } from "../api/define.js";
import { join } from "../core/assemble.js";
import { doubled, inexactType, realType } from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import { checkCount } from "../core/list-limits.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { convert, copy } from "../core/step.js";
import { choice, describe, integer, integers, real } from "../core/values.js";
import { raveled, reversed } from "../core/views.js";
import { multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { asFloats } from "../ops/parameters/floats.js";
import { matmul } from "../ops/products/products.js";
import { mean, sum } from "../ops/reductions/reductions.js";
import { convolveLines } from "./convolution.js";
import { extended, joined } from "./extension.js";
import { backward, designed, lengthOf, linesOf, stretch, swappedLast } from "./parameters.js";

const TRENDS = ["linear", "constant", "l", "c"] as const;

/** What `detrend` removes: the best straight line, or the mean. */
export type Trend = (typeof TRENDS)[number];

export const isLinear = (trend: unknown, name: string): boolean => choice(trend, name, TRENDS) % 2 === 0;

/** Lines of floats without their means, and if `linear` without their slopes too. */
export function withoutTrend(lines: NdArray, linear: boolean): NdArray {
  const n = lengthOf(lines);
  const level = subtract(lines, mean(lines, -1, { keepdims: true }));
  if (!linear || n < 2) return level;
  // The time vector has mean 0 and norm 1, so the slope is a dot product.
  const step = Math.sqrt(12 / (n * (n * n - 1)));
  const time = sequence((step * (1 - n)) / 2, step, n, realType(lines.type));
  return subtract(level, multiply(sum(multiply(level, time), -1, { keepdims: true }), time));
}

/** Removes the best straight line along `axis`, or one for each stretch between the indices `bp`, or only the mean. */
export const detrend = define(
  "detrend",
  ["data", "axis?", "type?", "bp?"],
  (data: ArrayLike, axis?: number, type?: Trend, bp?: number | readonly number[]) => {
    const [lines, along] = linesOf(data, axis ?? -1);
    const [n, linear] = [lengthOf(lines), isLinear(type, "type")];
    const breaks = [...new Set([0, ...(linear ? integers(bp ?? 0, "bp", 0) : []), n])].sort((a, b) => a - b);
    if (breaks[breaks.length - 1] > n) throw new RangeError(`bp must be at most the length, ${n}, not ${describe(bp)}`);
    const result = asFloats(lines, (floats) => {
      if (breaks.length <= 2) return withoutTrend(floats, linear);
      const parts = breaks.slice(1).map((end, i) => withoutTrend(stretch(floats, breaks[i], end - breaks[i]), true));
      return join(parts, floats.ndim - 1);
    });
    return swappedLast(result, along);
  },
);

/** A fit to `length` samples, `delta` apart, by a polynomial of `degree`, whose derivative `deriv` is wanted. */
interface Fit {
  length: number;
  degree: number;
  deriv: number;
  delta: number;
}

function fitOf(windowLength: unknown, polyorder: unknown, deriv: unknown, delta: unknown): Fit {
  const [length, degree] = [integer(windowLength, "windowLength", 1), integer(polyorder, "polyorder", 0)];
  if (degree >= length) throw new RangeError(`polyorder must be less than windowLength, ${length}, not ${degree}`);
  checkCount(length * (degree + 1), "terms in the fit");
  return { length, degree, deriv: integer(deriv ?? 0, "deriv", 0), delta: real(delta ?? 1, "delta") };
}

/**
 * Derivative `deriv` of each Gram polynomial at `count` positions from `start`, with shape `[degree + 1, count]`. The
 * polynomials are orthonormal over the window, so a fit needs no linear solve.
 */
function gramPolynomials({ length, degree, deriv, delta }: Fit, start: number, count: number): NdArray {
  const size = (degree + 1) * count;
  const weight = (k: number): number => (k / 2) * Math.sqrt((length * length - k * k) / Math.abs(4 * k * k - 1));
  let values = new Float64Array(size);
  for (let d = 0; d <= deriv && deriv <= degree; d++) {
    const lower = values;
    values = new Float64Array(size).fill(d === 0 ? length ** -0.5 : 0, 0, count);
    for (let k = 0; k < degree; k++) {
      const [before, after] = [weight(k), weight(k + 1)];
      for (let i = 0, at = k * count; i < count; i++, at++) {
        const raised = (start + i - (length - 1) / 2) * values[at] + (d * lower[at]) / delta;
        values[at + count] = (raised - (k > 0 ? before * values[at - count] : 0)) / after;
      }
    }
  }
  return designed(values, [degree + 1, count]);
}

const basisOf = (fit: Fit): NdArray => gramPolynomials({ ...fit, deriv: 0, delta: 1 }, 0, fit.length);

/** The weight of each sample of the window in the result at `position`. */
function weightsAt(fit: Fit, basis: NdArray, position: number): NdArray {
  return matmul(raveled(gramPolynomials(fit, position, 1)), basis);
}

/** The taps of `savgolFilter` for the place `pos` in the window, by default its middle. */
export const savgolCoeffs = define(
  "savgolCoeffs",
  ["windowLength", "polyorder", "deriv?", "delta?", "pos?", "use?"],
  (
    windowLength: number,
    polyorder: number,
    deriv?: number,
    delta?: number,
    pos?: number | null,
    use?: "conv" | "dot",
  ) => {
    const fit = fitOf(windowLength, polyorder, deriv, delta);
    const position = real(pos ?? (fit.length - 1) / 2, "pos");
    if (!(position >= 0 && position < fit.length))
      throw new RangeError(`pos must be at least 0 and less than ${fit.length}, not ${position}`);
    const weights = weightsAt(fit, basisOf(fit), position);
    return choice(use, "use", ["conv", "dot"]) === 0 ? copy(backward(weights)) : weights;
  },
);

const MODES = ["interp", "mirror", "nearest", "constant", "wrap"] as const;
const EXTENSIONS = [undefined, "reflect", "edge", "constant", "wrap"] as const;

/** Smooths along `axis`, or takes derivative `deriv`, by fitting a polynomial to the window around each sample. */
export const savgolFilter = define(
  "savgolFilter",
  ["x", "windowLength", "polyorder", "deriv?", "delta?", "axis?", "mode?", "cval?"],
  (
    x: ArrayLike,
    windowLength: number,
    polyorder: number,
    deriv?: number,
    delta?: number,
    axis?: number,
    mode?: (typeof MODES)[number],
    cval?: number,
  ) => {
    const [given, along] = linesOf(x, axis ?? -1);
    const fit = fitOf(windowLength, polyorder, deriv, delta);
    const [extension, fill] = [EXTENSIONS[choice(mode, "mode", MODES)], real(cval ?? 0, "cval")];
    const [n, type, { length }] = [lengthOf(given), inexactType(given.type), fit];
    if (!extension && length > n)
      throw new RangeError(`a window of ${length} does not fit in ${n} samples; shorten it, or choose another mode`);
    if (given.size === 0) return swappedLast(copy(given, type), along);
    // A derivative's taps cancel, which would lose too much in single precision.
    const [lines, basis, half] = [convert(given, doubled(type)), basisOf(fit), length >> 1];
    const taps = backward(weightsAt(fit, basis, (length - 1) / 2));
    if (extension) {
      const framed = extended(lines, (length - 1) >> 1, half, extension, fill);
      return swappedLast(copy(convolveLines(framed, taps, length - 1, n), type), along);
    }
    const edge = (window: number, start: number): NdArray =>
      matmul(matmul(stretch(lines, window, length), reversed(basis)), gramPolynomials(fit, start, half));
    const middle = convolveLines(lines, taps, 2 * half, n - 2 * half);
    return swappedLast(convert(joined(edge(0, 0), middle, edge(n - length, length - half)), type), along);
  },
);
