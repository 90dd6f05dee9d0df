// The gamma and beta functions, whole and incomplete.

import { type Unary, unary } from "../api/ufunc.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { add, divide, multiply, negative, subtract } from "../ops/elementwise/arithmetic.js";
import { digamma } from "../ops/elementwise/special.js";
import { betaDensity, gammaDensity } from "./densities.js";
import { special } from "./kernel.js";

/** The gamma function, which is `(x - 1)!` for a whole `x`. */
export const gamma: Unary = special("gamma", { x: (x, y) => multiply(y, digamma(x)) });
/** The same as `lgamma`. */
export const gammaln = unary("gammaln", "lgamma");

/** The regularized lower incomplete gamma function: the probability below `x` in a gamma distribution of shape `a`. */
export const gammainc = special<[a: ArrayLike, x: ArrayLike]>("gammainc", {
  a: null,
  x: (a, x) => gammaDensity(a, x),
});
/** `1 - gammainc(a, x)`, accurate where it is small. */
export const gammaincc = special<[a: ArrayLike, x: ArrayLike]>("gammaincc", {
  a: null,
  x: (a, x) => negative(gammaDensity(a, x)),
});
/** The `x` for which `gammainc(a, x)` is `y`. */
export const gammaincinv = special<[a: ArrayLike, y: ArrayLike]>("gammaincinv", {
  a: null,
  y: (a, _, x) => divide(1, gammaDensity(a, x)),
});
/** The `x` for which `gammaincc(a, x)` is `y`. */
export const gammainccinv = special<[a: ArrayLike, y: ArrayLike]>("gammainccinv", {
  a: null,
  y: (a, _, x) => divide(-1, gammaDensity(a, x)),
});

/** The derivative of `betaln` with respect to `own`. */
const betalnSlope = (own: NdArray, other: NdArray): NdArray => subtract(digamma(own), digamma(add(own, other)));

/** The beta function, `gamma(a) * gamma(b) / gamma(a + b)`. */
export const beta = special<[a: ArrayLike, b: ArrayLike]>("beta", {
  a: (a, b, y) => multiply(y, betalnSlope(a, b)),
  b: (a, b, y) => multiply(y, betalnSlope(b, a)),
});
/** The logarithm of the beta function's magnitude. */
export const betaln = special<[a: ArrayLike, b: ArrayLike]>("betaln", {
  a: (a, b) => betalnSlope(a, b),
  b: (a, b) => betalnSlope(b, a),
});

/** The regularized incomplete beta function: the probability below `x` in a beta distribution of shapes `a` and `b`. */
export const betainc = special<[a: ArrayLike, b: ArrayLike, x: ArrayLike]>("betainc", {
  a: null,
  b: null,
  x: (a, b, x) => betaDensity(a, b, x),
});
/** `1 - betainc(a, b, x)`, accurate where it is small. */
export const betaincc = special<[a: ArrayLike, b: ArrayLike, x: ArrayLike]>("betaincc", {
  a: null,
  b: null,
  x: (a, b, x) => negative(betaDensity(a, b, x)),
});
/** The `x` for which `betainc(a, b, x)` is `y`. */
export const betaincinv = special<[a: ArrayLike, b: ArrayLike, y: ArrayLike]>("betaincinv", {
  a: null,
  b: null,
  y: (a, b, _, x) => divide(1, betaDensity(a, b, x)),
});
/** The `x` for which `betaincc(a, b, x)` is `y`. */
export const betainccinv = special<[a: ArrayLike, b: ArrayLike, y: ArrayLike]>("betainccinv", {
  a: null,
  b: null,
  y: (a, b, _, x) => divide(-1, betaDensity(a, b, x)),
});
