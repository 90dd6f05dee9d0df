// `np.emath`: functions whose result is complex if any element is outside their real domain.

import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { complexType, inexactType, isComplex } from "../../core/dtype.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { holds } from "../../core/read.js";
import { convert } from "../../core/step.js";
import * as arithmetic from "./arithmetic.js";
import { greater, less, logicalNot } from "./logic.js";
import * as transcendental from "./transcendental.js";

const isNegative = (x: NdArray): NdArray => less(x, 0);
const isBeyondOne = (x: NdArray): NdArray => greater(arithmetic.absolute(x), 1);

function complexIfAny(x: ArrayLike, isOutside: (x: NdArray) => NdArray): NdArray {
  const given = asArray(x);
  const floats = convert(given, inexactType(given.type));
  return isComplex(floats.type) || holds(logicalNot(isOutside(floats)))
    ? floats
    : convert(floats, complexType(floats.type));
}

function continued(fn: (x: NdArray) => NdArray, isOutside: (x: NdArray) => NdArray) {
  return define(fn.name, ["x"], (x: ArrayLike) => fn(complexIfAny(x, isOutside)));
}

/** The square root: complex if any element is negative. */
export const sqrt = continued(arithmetic.sqrt, isNegative);
/** The natural logarithm: complex if any element is negative. */
export const log = continued(transcendental.log, isNegative);
/** The logarithm to base 2: complex if any element is negative. */
export const log2 = continued(transcendental.log2, isNegative);
/** The logarithm to base 10: complex if any element is negative. */
export const log10 = continued(transcendental.log10, isNegative);
/** The inverse sine: complex if any element is beyond ±1. */
export const arcsin = continued(transcendental.arcsin, isBeyondOne);
/** The inverse cosine: complex if any element is beyond ±1. */
export const arccos = continued(transcendental.arccos, isBeyondOne);
/** The inverse hyperbolic tangent: complex if any element is beyond ±1. */
export const arctanh = continued(transcendental.arctanh, isBeyondOne);

/** The logarithm of `x` to base `n`: complex if any element of either is negative. */
export const logn = define("logn", ["n", "x"], (n: ArrayLike, x: ArrayLike) => arithmetic.divide(log(x), log(n)));

/** `x ** p` in floats: complex if any element of `x` is negative. */
export const power = define("power", ["x", "p"], (x: ArrayLike, p: ArrayLike) =>
  arithmetic.power(complexIfAny(x, isNegative), p),
);
