// Elementwise functions of one tensor.

import { BOOL, INT64, isComplex, isInexact } from "../../core/dtype.js";
import type { NdArray } from "../../core/ndarray.js";
import { convert } from "../../core/step.js";
import * as np from "../../numlane.js";
import * as special from "../../ops/elementwise/special.js";
import { operation } from "../operation.js";

const unary = (name: string, fn: (array: NdArray) => NdArray) =>
  operation(name, [], (array) => fn(array), { numbers: "operand" });

/** `-input`. */
export const neg = unary("neg", np.negative);
/** The absolute value. */
export const abs = unary("abs", np.absolute);
/** The square root. */
export const sqrt = unary("sqrt", np.sqrt);
/** `1 / sqrt(input)`. */
export const rsqrt = unary("rsqrt", np.rsqrt);
/** `1 / input`. */
export const reciprocal = unary("reciprocal", np.reciprocal);
/** The exponential. */
export const exp = unary("exp", np.exp);
/** `2 ** input`. */
export const exp2 = unary("exp2", np.exp2);
/** `exp(input) - 1`, accurate near 0. */
export const expm1 = unary("expm1", np.expm1);
/** The natural logarithm. */
export const log = unary("log", np.log);
/** The logarithm to base 2. */
export const log2 = unary("log2", np.log2);
/** The logarithm to base 10. */
export const log10 = unary("log10", np.log10);
/** `log(1 + input)`, accurate near 0. */
export const log1p = unary("log1p", np.log1p);
/** The sine of an angle in radians. */
export const sin = unary("sin", np.sin);
/** The cosine of an angle in radians. */
export const cos = unary("cos", np.cos);
/** The tangent of an angle in radians. */
export const tan = unary("tan", np.tan);
/** The inverse sine, in radians. */
export const asin = unary("asin", np.asin);
/** The inverse cosine, in radians. */
export const acos = unary("acos", np.acos);
/** The inverse tangent, in radians. */
export const atan = unary("atan", np.atan);
/** The hyperbolic sine. */
export const sinh = unary("sinh", np.sinh);
/** The hyperbolic cosine. */
export const cosh = unary("cosh", np.cosh);
/** The hyperbolic tangent. */
export const tanh = unary("tanh", np.tanh);
/** The inverse hyperbolic sine. */
export const asinh = unary("asinh", np.asinh);
/** The inverse hyperbolic cosine. */
export const acosh = unary("acosh", np.acosh);
/** The inverse hyperbolic tangent. */
export const atanh = unary("atanh", np.atanh);
/** `1 / (1 + exp(-input))`. */
export const sigmoid = unary("sigmoid", np.nn.sigmoid);
/** `max(input, 0)`. */
export const relu = unary("relu", np.nn.relu);
/** The error function. */
export const erf = unary("erf", special.erf);
/** `1 - erf(input)`, accurate for a large input. */
export const erfc = unary("erfc", special.erfc);
/** The inverse of `erf`. */
export const erfinv = unary("erfinv", special.erfinv);
/** The logarithm of the gamma function's magnitude. */
export const lgamma = unary("lgamma", special.lgamma);
/** The derivative of `lgamma`. */
export const digamma = unary("digamma", special.digamma);
/** Rounds down. */
export const floor = unary("floor", np.floor);
/** Rounds up. */
export const ceil = unary("ceil", np.ceil);
/** Rounds toward zero. */
export const trunc = unary("trunc", np.trunc);
/** Where the input is NaN. */
export const isnan = unary("isnan", np.isnan);
/** Where the input is infinite. */
export const isinf = unary("isinf", np.isinf);
/** Where the input is neither NaN nor infinite. */
export const isfinite = unary("isfinite", np.isfinite);
/** Where the input is 0 or false. */
export const logicalNot = unary("logicalNot", np.logicalNot);
/** Python's `~input`. */
export const bitwiseNot = unary("bitwiseNot", np.bitwiseNot);

/** -1, 0 or 1, and 0 for NaN. */
export const sign = unary("sign", (array) => {
  if (array.type === BOOL) return np.copy(array);
  return isInexact(array.type) && !isComplex(array.type)
    ? np.where(np.isnan(array), 0, np.sign(array))
    : np.sign(array);
});

/** `input * input`. */
export const square = unary("square", (array) => np.square(array.type === BOOL ? convert(array, INT64) : array));

/** The part after the point, with the sign of the input. */
export const frac = unary("frac", (array) => np.subtract(array, np.trunc(array)));

/** Rounds to `decimals` places. Halves go to the even neighbour. */
export const round = operation("round", ["*decimals"], (array, decimals?: number) => np.round(array, decimals ?? 0));

/** Replaces NaN with `nan`, by default 0, and the infinities with `posinf` and `neginf`, by default the dtype's limits. */
export const nanToNum = operation(
  "nanToNum",
  ["nan?", "posinf?", "neginf?"],
  (array, nan?: number | null, posinf?: number | null, neginf?: number | null) =>
    np.nanToNum(array, true, nan ?? 0, posinf, neginf),
);
