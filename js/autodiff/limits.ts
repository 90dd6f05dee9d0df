// Helpers for gradient rules whose plain formula gives 0 / 0 or ∞ - ∞. They give the limit, and stay accurate near it.

import { apply } from "../core/elementwise.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { WHERE } from "../core/signature.js";
import { absolute, add, divide, divideNoNan, multiply, sign, square, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, isinf, less, logicalAnd } from "../ops/elementwise/logic.js";

export const where = (mask: NdArray, a: Operand, b: Operand): NdArray => apply(WHERE, mask, a, b);

/** `slope`, but `limit` where the formula for it is indeterminate. */
export const unless = (isIndeterminate: NdArray, limit: Operand, slope: NdArray): NdArray =>
  where(isIndeterminate, limit, slope);

/** `part / length` for a part of a vector: 0 if the length is 0, and ±1 if the part is infinite. */
export function direction(part: Operand, length: Operand): NdArray {
  return where(isinf(part), sign(part), divideNoNan(part, length));
}

/** `a - b`, but 0 for equal infinities. */
export function gap(a: Operand, b: Operand): NdArray {
  return where(logicalAnd(isinf(a), equal(a, b)), 0, subtract(a, b));
}

export const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** The polynomial whose coefficient of `x ** k` is `coefficient(k)`, for `k` below `terms`. */
export function series(x: NdArray, terms: number, coefficient: (k: number) => number): NdArray {
  let sum = multiply(x, coefficient(terms - 1));
  for (let k = terms - 2; k > 0; k--) sum = multiply(add(sum, coefficient(k)), x);
  return add(sum, coefficient(0));
}

type Formula = (x: NdArray) => NdArray;

/**
 * `near` where `|x| < radius`, and `far` elsewhere. Each gets harmless values outside its own region, since an infinite
 * slope there would make a second derivative NaN.
 */
export function piecewise(x: NdArray, radius: number, near: Formula, far: Formula): NdArray {
  const isNear = less(absolute(x), radius);
  return where(isNear, near(where(isNear, x, 0)), far(where(isNear, radius, x)));
}

/** `bessel(x) / x` for J₁, whose series alternates, or for I₁. `scale` is the factor that `bessel` includes. */
export function besselOverX(bessel: Formula, x: NdArray, turn: 1 | -1, scale?: Formula): NdArray {
  const coefficient = (k: number): number => (turn / 4) ** k / (2 * factorial(k) * factorial(k + 1));
  return piecewise(
    x,
    0.25,
    (x) => multiply(series(square(x), 7, coefficient), scale?.(x) ?? 1),
    (x) => divide(bessel(x), x),
  );
}
