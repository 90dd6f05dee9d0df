// The part of `np.special` that is in the core's table, mostly for tensors, activations and `np.i0`.
// js/special has the rest.

import { unary } from "../../api/ufunc.js";

/** The error function. */
export const erf = unary("erf");
/** `1 - erf(x)`, accurate for large `x`. */
export const erfc = unary("erfc");
/** The inverse of `erf`. */
export const erfinv = unary("erfinv");
/** The inverse of `erfc`. */
export const erfcinv = unary("erfcinv");
/** The probability below `x` in the standard normal distribution. That above it is `ndtr(-x)`. */
export const ndtr = unary("ndtr");
/** `log(ndtr(x))`, accurate where `ndtr` would give 0 or 1. */
export const logNdtr = unary("logNdtr");
/** The quantile function of the standard normal distribution. */
export const ndtri = unary("ndtri");
/** The logarithm of the gamma function's magnitude. */
export const lgamma = unary("lgamma");
/** The derivative of `lgamma`. */
export const digamma = unary("digamma");
/** The modified Bessel function of the first kind, of order 0. */
export const besselI0 = unary("besselI0");
/** The modified Bessel function of the first kind, of order 1. */
export const besselI1 = unary("besselI1");
