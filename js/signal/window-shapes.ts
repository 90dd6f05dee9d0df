// Symmetric windows of `n` points, where `n` is at least 2.

import { sequence } from "../core/kernels.js";
import { range } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { NdArray } from "../core/ndarray.js";
import { complexPart } from "../core/views.js";
import { ifft } from "../fft/index.js";
import { kaiser } from "../ops/creation/windows.js";
import {
  absolute,
  add,
  divide,
  maximum,
  multiply,
  power,
  sqrt,
  square,
  subtract,
} from "../ops/elementwise/arithmetic.js";
import { fromParts } from "../ops/elementwise/complex-parts.js";
import { less } from "../ops/elementwise/logic.js";
import { cos, exp, sin } from "../ops/elementwise/transcendental.js";
import { where } from "../ops/indexing/selection.js";
import { cumsum, max } from "../ops/reductions/reductions.js";
import { joined } from "./extension.js";
import { backward, DESIGNED, designed, stretch } from "./parameters.js";

/** Each point's distance from the middle, in multiples of `unit` samples. By default the ends are at 1. */
export function distances(n: number, unit = (n - 1) / 2): NdArray {
  return divide(absolute(sequence((1 - n) / 2, 1, n, DESIGNED)), unit);
}

const wave = (x: NdArray, k = 1): NdArray => cos(multiply(x, k * Math.PI));

/** The sum of `weights[k] * cos(k π x)`. */
export function cosines(x: NdArray, weights: readonly number[]): NdArray {
  return weights
    .slice(1)
    .reduce((total, weight, k) => add(total, multiply(wave(x, k + 1), weight)), add(multiply(x, 0), weights[0]));
}

export function barthann(n: number): NdArray {
  const x = distances(n);
  return subtract(cosines(x, [0.62, 0.38]), multiply(x, 0.24));
}

export function bohman(n: number): NdArray {
  const x = distances(n);
  return where(less(x, 1), add(multiply(subtract(1, x), wave(x)), divide(sin(multiply(x, Math.PI)), Math.PI)), 0);
}

export function parzen(n: number): NdArray {
  const x = distances(n, n / 2);
  const rest = subtract(1, x);
  return where(less(x, 0.5), subtract(1, multiply(multiply(square(x), rest), 6)), multiply(power(rest, 3), 2));
}

export function tukey(n: number, alpha: number): NdArray {
  const share = Math.min(alpha, 1);
  if (share <= 0) return cosines(distances(n), [1]);
  return cosines(divide(maximum(subtract(distances(n), 1 - share), 0), share), [0.5, 0.5]);
}

export const gaussian = (n: number, p: number, sigma: number): NdArray =>
  exp(multiply(power(distances(n, Math.abs(sigma)), 2 * p), -0.5));

export const exponential = (n: number, centre: number, tau: number): NdArray =>
  exp(divide(absolute(sequence(-centre, 1, n, DESIGNED)), -tau));

export function kaiserBesselDerived(n: number, beta: number): NdArray {
  if (n % 2 === 1) throw new RangeError(`a Kaiser-Bessel derived window needs an even length, not ${n}`);
  const sums = cumsum(kaiser(n / 2 + 1, beta));
  const half = sqrt(divide(stretch(sums, 0, n / 2), stretch(sums, n / 2)));
  return joined(half, backward(half));
}

/** `sidelobes` are nearly level, at `decibels` below the main lobe. */
export function taylor(n: number, sidelobes: number, decibels: number, isNormalized: boolean): NdArray {
  checkCount(sidelobes, "sidelobes", 1000);
  const a = Math.acosh(10 ** (decibels / 20)) / Math.PI;
  const squaredZero = (k: number): number =>
    (sidelobes ** 2 * (a * a + (k - 0.5) ** 2)) / (a * a + (sidelobes - 0.5) ** 2);
  const harmonics = range(sidelobes).slice(1);
  const weight = (m: number): number =>
    harmonics.reduce(
      (total, k) => (total * (1 - (m * m) / squaredZero(k))) / (k === m ? 1 : 1 - (m / k) ** 2),
      m % 2 ? 1 : -1,
    );
  const weights = [1, ...harmonics.map(weight)];
  return divide(cosines(distances(n, n / 2), weights), isNormalized ? weights.reduce((x, y) => x + y) : 1);
}

/** The Dolph-Chebyshev window, whose spectrum is a Chebyshev polynomial. */
export function chebyshev(n: number, decibels: number): NdArray {
  checkCount(n, "points");
  const order = n - 1;
  const scale = Math.cosh(Math.acosh(10 ** (Math.abs(decibels) / 20)) / order);
  const spectrum = new Float64Array(n).map((_, k) => {
    const x = scale * Math.cos((Math.PI * k) / n);
    return Math.abs(x) <= 1
      ? Math.cos(order * Math.acos(x))
      : Math.sign(x) ** order * Math.cosh(order * Math.acosh(Math.abs(x)));
  });
  // A delay of half the window centres it: the phase at k is -π k (n - 1) / n, whose whole turns are left out.
  const signed = designed(spectrum.map((value, k) => (k % 2 ? -value : value)));
  const phases = sequence(0, Math.PI / n, n, DESIGNED);
  const window = complexPart(ifft(fromParts((part) => multiply(signed, (part === 0 ? cos : sin)(phases)))), 0);
  return divide(window, max(window));
}

/** The first Slepian sequence, which is the leading eigenvector of a tridiagonal matrix. */
export function slepian(n: number, bandwidth: number): NdArray {
  checkCount(n, "points");
  if (!(bandwidth > 0 && bandwidth < n / 2))
    throw new RangeError(`NW must lie between 0 and ${n / 2}, not at ${bandwidth}`);
  const cosine = Math.cos((2 * Math.PI * bandwidth) / n);
  const beside = (i: number): number => (i * (n - i)) / 2;
  const pivots = new Float64Array(n);
  /** Factors `shift * I - matrix` into `pivots`, which succeeds only if `shift` is above every eigenvalue. */
  const isAbove = (shift: number): boolean => {
    for (let i = 0; i < n; i++) {
      pivots[i] = shift - ((n - 1) / 2 - i) ** 2 * cosine - (i > 0 ? beside(i) ** 2 / pivots[i - 1] : 0);
      if (pivots[i] <= 0) return false;
    }
    return true;
  };
  let [low, high] = [0, n * n];
  for (let round = 0; round < 52; round++) {
    const middle = (low + high) / 2;
    if (isAbove(middle)) high = middle;
    else low = middle;
  }
  isAbove(high);
  // Inverse iteration, from just above the eigenvalue.
  const vector = new Float64Array(n).fill(1);
  for (let round = 0; round < 3; round++) {
    for (let i = 1; i < n; i++) vector[i] += (beside(i) * vector[i - 1]) / pivots[i - 1];
    for (let i = n - 1; i >= 0; i--)
      vector[i] = (vector[i] + (i < n - 1 ? beside(i + 1) * vector[i + 1] : 0)) / pivots[i];
  }
  // An even window has no sample at its peak, so SciPy scales it by this correction.
  const peak = n % 2 === 0 ? (n * n) / (n * n + bandwidth) : 1;
  return multiply(designed(vector), peak / vector[n >> 1]);
}
