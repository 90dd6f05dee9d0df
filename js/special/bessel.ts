// Bessel functions of orders 0 and 1. `besselI0` and `besselI1` are in the core, for `np.i0`.

import type { Unary } from "../api/ufunc.js";
import { besselOverX, unless } from "../autodiff/limits.js";
import type { NdArray } from "../core/ndarray.js";
import { absolute, add, divide, multiply, negative, sign, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, isinf } from "../ops/elementwise/logic.js";
import { exp } from "../ops/elementwise/transcendental.js";
import { special } from "./kernel.js";

const decay = (x: NdArray): NdArray => exp(negative(absolute(x)));

/** `besselI0(x) * exp(-abs(x))`. */
export const besselI0e: Unary = special("besselI0e", {
  x: (x, y) => subtract(besselI1e(x), multiply(y, sign(x))),
});
/** The modified Bessel function of the second kind, of order 0. */
export const besselK0: Unary = special("besselK0", { x: (x) => negative(besselK1(x)) });
/** `besselK0(x) * exp(x)`. */
export const besselK0e: Unary = special("besselK0e", {
  x: (x, y) => unless(equal(x, 0), -Infinity, subtract(y, besselK1e(x))),
});
/** The Bessel function of the first kind, of order 0. */
export const besselJ0: Unary = special("besselJ0", { x: (x) => negative(besselJ1(x)) });
/** The Bessel function of the second kind, of order 0. */
export const besselY0: Unary = special("besselY0", { x: (x) => negative(besselY1(x)) });
/** `besselI1(x) * exp(-abs(x))`. */
export const besselI1e: Unary = special("besselI1e", {
  x: (x, y) => subtract(subtract(besselI0e(x), multiply(y, sign(x))), besselOverX(besselI1e, x, 1, decay)),
});
/** The modified Bessel function of the second kind, of order 1. */
export const besselK1: Unary = special("besselK1", {
  x: (x, y) => negative(add(besselK0(x), divide(y, x))),
});
/** `besselK1(x) * exp(x)`. */
export const besselK1e: Unary = special("besselK1e", {
  x: (x, y) => unless(isinf(y), -Infinity, subtract(subtract(y, besselK0e(x)), divide(y, x))),
});
/** The Bessel function of the first kind, of order 1. */
export const besselJ1: Unary = special("besselJ1", {
  x: (x) => subtract(besselJ0(x), besselOverX(besselJ1, x, -1)),
});
/** The Bessel function of the second kind, of order 1. */
export const besselY1: Unary = special("besselY1", {
  x: (x, y) => unless(equal(x, 0), Infinity, subtract(besselY0(x), divide(y, x))),
});
