// Exponentials, logarithms, and circular and hyperbolic functions. Integers are taken as floats.

import { binary, unary } from "../../api/ufunc.js";

/** `e ** x`. */
export const exp = unary("exp");
/** `2 ** x`. */
export const exp2 = unary("exp2");
/** `exp(x) - 1`, accurate near 0. */
export const expm1 = unary("expm1");
/** The natural logarithm. */
export const log = unary("log");
/** The logarithm to base 2. */
export const log2 = unary("log2");
/** The logarithm to base 10. */
export const log10 = unary("log10");
/** `log(1 + x)`, accurate near 0. */
export const log1p = unary("log1p");
/** The sine of an angle in radians. */
export const sin = unary("sin");
/** The cosine of an angle in radians. */
export const cos = unary("cos");
/** The tangent of an angle in radians. */
export const tan = unary("tan");
/** The inverse sine. */
export const arcsin = unary("arcsin");
/** The inverse cosine. */
export const arccos = unary("arccos");
/** The inverse tangent. */
export const arctan = unary("arctan");
/** The hyperbolic sine. */
export const sinh = unary("sinh");
/** The hyperbolic cosine. */
export const cosh = unary("cosh");
/** The hyperbolic tangent. */
export const tanh = unary("tanh");
/** The inverse hyperbolic sine. */
export const arcsinh = unary("arcsinh");
/** The inverse hyperbolic cosine. */
export const arccosh = unary("arccosh");
/** The inverse hyperbolic tangent. */
export const arctanh = unary("arctanh");
/** The same as `arcsin`. */
export const asin = arcsin;
/** The same as `arccos`. */
export const acos = arccos;
/** The same as `arctan`. */
export const atan = arctan;
/** The same as `arcsinh`. */
export const asinh = arcsinh;
/** The same as `arccosh`. */
export const acosh = arccosh;
/** The same as `arctanh`. */
export const atanh = arctanh;
/** `sin(πx) / (πx)`, and 1 at 0. */
export const sinc = unary("sinc");
/** Degrees as radians. */
export const deg2rad = unary("deg2rad");
/** Radians as degrees. */
export const rad2deg = unary("rad2deg");
/** The same as `deg2rad`. */
export const radians = deg2rad;
/** The same as `rad2deg`. */
export const degrees = rad2deg;
/** The angle of the point `(x2, x1)`, from -π to π. */
export const arctan2 = binary("arctan2");
/** The same as `arctan2`. */
export const atan2 = arctan2;
/** `log(exp(x1) + exp(x2))`, without overflow. */
export const logaddexp = binary("logaddexp");
/** `log2(2 ** x1 + 2 ** x2)`, without overflow. */
export const logaddexp2 = binary("logaddexp2");
