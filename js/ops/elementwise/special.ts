// `np.special`: special functions of real numbers, with SciPy's values.

import { unary } from "../../api/ufunc.js";

/** The error function. */
export const erf = unary("erf");
/** `1 - erf(x)`, accurate for large `x`. */
export const erfc = unary("erfc");
/** The inverse of `erf`. */
export const erfinv = unary("erfinv");
/** The inverse of `erfc`. */
export const erfcinv = unary("erfcinv");
/** The quantile function of the standard normal distribution. */
export const ndtri = unary("ndtri");
/** The logarithm of the gamma function's magnitude. */
export const lgamma = unary("lgamma");
/** The derivative of `lgamma`. */
export const digamma = unary("digamma");
/** Dawson's integral. */
export const dawsn = unary("dawsn");
/** The exponential integral Ei. */
export const expint = unary("expint");
/** The Fresnel integral C, of `cos(πt²/2)`. */
export const fresnelCos = unary("fresnelCos");
/** The Fresnel integral S, of `sin(πt²/2)`. */
export const fresnelSin = unary("fresnelSin");
/** Spence's function: the integral of `log(t) / (1 - t)` from 1 to `x`. */
export const spence = unary("spence");
/** The modified Bessel function of the first kind, of order 0. */
export const besselI0 = unary("besselI0");
/** `besselI0(x) * exp(-abs(x))`. */
export const besselI0e = unary("besselI0e");
/** The modified Bessel function of the second kind, of order 0. */
export const besselK0 = unary("besselK0");
/** `besselK0(x) * exp(x)`. */
export const besselK0e = unary("besselK0e");
/** The Bessel function of the first kind, of order 0. */
export const besselJ0 = unary("besselJ0");
/** The Bessel function of the second kind, of order 0. */
export const besselY0 = unary("besselY0");
/** The modified Bessel function of the first kind, of order 1. */
export const besselI1 = unary("besselI1");
/** `besselI1(x) * exp(-abs(x))`. */
export const besselI1e = unary("besselI1e");
/** The modified Bessel function of the second kind, of order 1. */
export const besselK1 = unary("besselK1");
/** `besselK1(x) * exp(x)`. */
export const besselK1e = unary("besselK1e");
/** The Bessel function of the first kind, of order 1. */
export const besselJ1 = unary("besselJ1");
/** The Bessel function of the second kind, of order 1. */
export const besselY1 = unary("besselY1");
