// Tapers for signals.

import { define } from "../../api/define.js";
import { FLOAT64, WEAK } from "../../core/dtype.js";
import { sequence } from "../../core/kernels.js";
import { Layout } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { filled } from "../../core/step.js";
import { integer, real } from "../../core/values.js";
import { absolute, add, divide, multiply, sqrt, square, subtract } from "../elementwise/arithmetic.js";
import { besselI0 } from "../elementwise/special.js";
import { cos } from "../elementwise/transcendental.js";

/** Evaluates `shape` at points from -1 to 1. They are exactly symmetric about 0, so the window is symmetric too. */
function taper(length: unknown, shape: (x: NdArray) => NdArray): NdArray {
  const count = Math.max(0, integer(length, "M"));
  if (count < 2) return filled(Layout.of([count]), 1, FLOAT64 | WEAK);
  return shape(divide(sequence(1 - count, 2, count, FLOAT64 | WEAK), count - 1));
}

const wave = (x: NdArray): NdArray => cos(multiply(x, Math.PI));

/** The triangular window of `M` points. */
export const bartlett = define("bartlett", ["M"], (M: number) => taper(M, (x) => subtract(1, absolute(x))));
/** The raised cosine window of `M` points, which ends at 0. */
export const hanning = define("hanning", ["M"], (M: number) => taper(M, (x) => add(multiply(wave(x), 0.5), 0.5)));
/** The raised cosine window of `M` points, which ends at 0.08. */
export const hamming = define("hamming", ["M"], (M: number) => taper(M, (x) => add(multiply(wave(x), 0.46), 0.54)));

/** Blackman's window of `M` points: `0.42 + 0.5 cos t + 0.08 cos 2t`. */
export const blackman = define("blackman", ["M"], (M: number) =>
  taper(M, (x) => {
    const c = wave(x);
    return multiply(add(c, 1), add(multiply(c, 0.16), 0.34));
  }),
);

/** Kaiser's window of `M` points, which narrows as `beta` grows. */
export const kaiser = define("kaiser", ["M", "beta"], (M: number, beta: number) => {
  const steepness = real(beta, "beta");
  return taper(M, (x) => divide(besselI0(multiply(sqrt(subtract(1, square(x))), steepness)), besselI0(steepness)));
});
