// Functions that are defined by an integral of elementary ones.

import type { Unary } from "../api/ufunc.js";
import { factorial, piecewise, series, unless, where } from "../autodiff/limits.js";
import type { NdArray } from "../core/ndarray.js";
import { divide, multiply, reciprocal, square, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, isinf } from "../ops/elementwise/logic.js";
import { cos, exp, log, sin } from "../ops/elementwise/transcendental.js";
import { special } from "./kernel.js";

/** `1 - 2x dawsn(x)` suffers from cancellation for a large `x`, so the asymptotic series is used there. */
function dawsonSlope(x: NdArray): NdArray {
  const coefficient = (k: number): number => (k === 0 ? 0 : -factorial(2 * k) / factorial(k) / 4 ** k);
  return piecewise(
    x,
    20,
    (x) => subtract(1, multiply(multiply(x, dawsn(x)), 2)),
    (x) => series(square(reciprocal(x)), 10, coefficient),
  );
}

/** `log(x) / (1 - x)`. */
function spenceSlope(x: NdArray): NdArray {
  const far = (): NdArray => {
    const safe = where(equal(x, 1), 2, x);
    return unless(isinf(x), 0, divide(log(safe), subtract(1, safe)));
  };
  return piecewise(subtract(1, x), 0.01, (rest) => series(rest, 10, (k) => -1 / (k + 1)), far);
}

/** Dawson's integral. */
export const dawsn: Unary = special("dawsn", { x: dawsonSlope });
/** The exponential integral Ei. */
export const expint: Unary = special("expint", {
  x: (x) => unless(equal(x, Infinity), Infinity, divide(exp(x), x)),
});
/** The Fresnel integral C, of `cos(πt²/2)`. */
export const fresnelCos: Unary = special("fresnelCos", {
  x: (x) => cos(multiply(square(x), Math.PI / 2)),
});
/** The Fresnel integral S, of `sin(πt²/2)`. */
export const fresnelSin: Unary = special("fresnelSin", {
  x: (x) => sin(multiply(square(x), Math.PI / 2)),
});
/** Spence's function: the integral of `log(t) / (1 - t)` from 1 to `x`. */
export const spence: Unary = special("spence", { x: spenceSlope });
