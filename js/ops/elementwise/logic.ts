// Comparisons, tests, and operations on truth values and bits.

import { define } from "../../api/define.js";
import { binary, unary } from "../../api/ufunc.js";
import { asArray, asOperand } from "../../core/convert.js";
import { deviceOf } from "../../core/device.js";
import { apply } from "../../core/elementwise.js";
import { allSamples } from "../../core/interceptor.js";
import { sameShape } from "../../core/layout.js";
import type { ArrayLike, NdArray, Operand } from "../../core/ndarray.js";
import { holds, onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { Op } from "../../core/signature.js";
import { copy } from "../../core/step.js";
import { checkHasValues } from "../../core/tracing.js";
import { expect, flag } from "../../core/values.js";

/** `x1 == x2`. */
export const equal = binary("equal");
/** `x1 != x2`. */
export const notEqual = binary("notEqual");
/** `x1 < x2`. */
export const less = binary("less");
/** `x1 <= x2`. */
export const lessEqual = binary("lessEqual");
/** `x1 > x2`. */
export const greater = binary("greater");
/** `x1 >= x2`. */
export const greaterEqual = binary("greaterEqual");
/** Where `x` is NaN. */
export const isnan = unary("isnan");
/** Where `x` is infinite. */
export const isinf = unary("isinf");
/** Where `x` is neither infinite nor NaN. */
export const isfinite = unary("isfinite");
/** Where both are nonzero. */
export const logicalAnd = binary("logicalAnd");
/** Where either is nonzero. */
export const logicalOr = binary("logicalOr");
/** Where exactly one is nonzero. */
export const logicalXor = binary("logicalXor");
/** Where `x` is zero. */
export const logicalNot = unary("logicalNot");
/** `x1 & x2`, for integers and bools. */
export const bitwiseAnd = binary("bitwiseAnd");
/** `x1 | x2`, for integers and bools. */
export const bitwiseOr = binary("bitwiseOr");
/** `x1 ^ x2`, for integers and bools. */
export const bitwiseXor = binary("bitwiseXor");
/** `~x` for integers, and `!x` for bools. */
export const invert = unary("invert");
/** The same as `invert`. */
export const bitwiseNot = invert;
/** `x1 << x2`. Bits shifted past the dtype's width are lost. */
export const leftShift = binary("leftShift");
/** `x1 >> x2`, keeping the sign of a signed integer. */
export const rightShift = binary("rightShift");
/** The same as `invert`. */
export const bitwiseInvert = invert;
/** The same as `leftShift`. */
export const bitwiseLeftShift = leftShift;
/** The same as `rightShift`. */
export const bitwiseRightShift = rightShift;

const IS_CLOSE = new Op("isclose");

function everywhere(mask: NdArray): boolean {
  checkHasValues(mask.buffer);
  return onlyItem(reduce("all", mask)) as boolean;
}

function orBothNan(matches: NdArray, a: Operand, b: Operand, equalNan: unknown): NdArray {
  return flag(equalNan, "equalNan") ? logicalOr(matches, logicalAnd(isnan(a), isnan(b))) : matches;
}

function closeness(a: ArrayLike, b: ArrayLike, rtol?: ArrayLike, atol?: ArrayLike, equalNan?: boolean): NdArray {
  const [x, y] = [asOperand(a), asOperand(b)];
  return orBothNan(apply(IS_CLOSE, x, y, asOperand(rtol ?? 1e-5), asOperand(atol ?? 1e-8)), x, y, equalNan);
}

const TOLERANCES = ["a", "b", "rtol?", "atol?", "equalNan?"] as const;

/** Where `abs(a - b) <= atol + rtol * abs(b)`. The defaults are 1e-5 and 1e-8. */
export const isclose = define("isclose", TOLERANCES, closeness);

/** Whether `isclose` holds everywhere. */
export const allclose = define("allclose", TOLERANCES, (...args: Parameters<typeof closeness>) =>
  everywhere(closeness(...args)),
);

/** Whether two arrays have the same shape and elements. */
export const arrayEqual = define(
  "arrayEqual",
  ["a1", "a2", "equalNan?"],
  (a1: ArrayLike, a2: ArrayLike, equalNan?: boolean) => {
    const [a, b] = [asArray(a1), asArray(a2)];
    return sameShape(a.layout.shape, b.layout.shape) && everywhere(orBothNan(equal(a, b), a, b, equalNan));
  },
);

/** Whether two arrays broadcast together, and then have the same elements. */
export const arrayEquiv = define("arrayEquiv", ["a1", "a2"], (a1: ArrayLike, a2: ArrayLike) => {
  const [a, b] = [asArray(a1), asArray(a2)];
  const fits = (length: number, axis: number): boolean =>
    length === 1 || [1, length].includes(b.shape.at(axis - a.ndim) ?? 1);
  return a.shape.every(fits) && everywhere(equal(a, b));
});

/** A copy of `a`, or a `RangeError` starting with `message` if it holds a NaN or an infinity. */
export const checkNumerics = define("checkNumerics", ["a", "message?"], (a: ArrayLike, message?: string) => {
  const array = asArray(a);
  expect(message === undefined || typeof message === "string", "message", "a string", message);
  const result = copy(array);
  const device = deviceOf([result]);
  device?.failIf(
    result,
    logicalNot(isfinite(array)),
    `${message ? `${message}: ` : ""}the array holds NaN or Infinity`,
  );
  if (device || holds(isfinite(array))) return result;
  const found = [isnan, isinf].flatMap((test, i) =>
    onlyItem(reduce("any", allSamples(test(array)))) ? [["NaN", "Infinity"][i]] : [],
  );
  throw new RangeError(`${message ? `${message}: ` : ""}the array holds ${found.join(" and ")}`);
});
