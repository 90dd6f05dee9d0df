// Functions on the binary representation of numbers.

import { define } from "../../api/define.js";
import { binary, unary } from "../../api/ufunc.js";
import { asArray, asOperand } from "../../core/convert.js";
import { FLOAT16, floatRange, INT32, inexactType, isInexact, strong, UINT8 } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { boxed, Op, WHERE } from "../../core/signature.js";
import { convert, copy } from "../../core/step.js";
import { flag, real } from "../../core/values.js";
import { asType } from "../../core/views.js";
import { write } from "../../core/write.js";
import { asFloats, requireReal } from "../parameters/floats.js";
import { requireWhole } from "../parameters/indices.js";
import { subtract } from "./arithmetic.js";
import { equal, less } from "./logic.js";
import { trunc } from "./rounding.js";

const [LDEXP, MANTISSA, EXPONENT, FRACTION, BIT_COUNT, NAN_TO_NUM] = [
  "ldexp",
  "mantissa",
  "exponent",
  "fraction",
  "bitwiseCount",
  "nanToNum",
].map((name) => new Op(name));

/** The magnitude of `x1` with the sign of `x2`. */
export const copysign = binary("copysign");
/** Where the sign is negative, as that of -0 is. */
export const signbit = unary("signbit");
/** The next float after `x1` in the direction of `x2`. */
export const nextafter = binary("nextafter");
/** The step from `x` to the next float away from zero. As in NumPy, for `float16` it is always the step upward. */
export const spacing = unary("spacing", (x) => {
  const given = requireReal(boxed(x));
  const floats = convert(given, inexactType(given.type));
  const isDown = strong(floats.type) === FLOAT16 ? isneginf(floats) : less(floats, 0);
  return subtract(nextafter(floats, apply(WHERE, isDown, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY)), floats);
});
/** Where `x` is positive infinity. */
export const isposinf = unary("isposinf", (x) => equal(requireReal(boxed(x)), Number.POSITIVE_INFINITY));
/** Where `x` is negative infinity. */
export const isneginf = unary("isneginf", (x) => equal(requireReal(boxed(x)), Number.NEGATIVE_INFINITY));
/** The number of ones in each integer's magnitude, as `uint8`. */
export const bitwiseCount = unary("bitwiseCount", (x) => asType(apply(BIT_COUNT, x), UINT8));

/** `x1 * 2 ** x2`, for whole `x2`. */
export const ldexp = define(
  "ldexp",
  ["x1", "x2", "*out"],
  (x1: ArrayLike, x2: ArrayLike): NdArray => {
    const power = asOperand(x2);
    return asFloats(asArray(x1), (x) =>
      apply(LDEXP, x, Number.isInteger(power) ? power : asType(requireWhole(boxed(power), "x2"), x.type)),
    );
  },
  { broadcasts: true },
);

/** A fraction from 1/2 to 1, and the power of two that it is multiplied by. */
export const frexp = define("frexp", ["x"], (x: ArrayLike): [mantissa: NdArray, exponent: NdArray] => {
  const array = asArray(x);
  return [apply(MANTISSA, array), copy(apply(EXPONENT, array), INT32)];
});

/** The fractional part and the whole part, each with the sign of `x`. */
export const modf = define("modf", ["x"], (x: ArrayLike): [fractional: NdArray, integral: NdArray] => {
  const array = asArray(x);
  return [apply(FRACTION, array), trunc(convert(array, inexactType(array.type)))];
});

/** Replaces NaN by `nan`, 0 by default, and infinities by the largest finite values. In place if `copy` is false. */
export const nanToNum = define(
  "nanToNum",
  ["x", "copy?", "nan?", "posinf?", "neginf?"],
  (x: ArrayLike, copies?: boolean, nan?: number, posinf?: number | null, neginf?: number | null) => {
    const [array, inPlace] = [asArray(x), !flag(copies, "copy", true)];
    const largest = isInexact(array.type) ? floatRange(array.type).max : 0;
    const values = [real(nan ?? 0, "nan"), real(posinf ?? largest, "posinf"), real(neginf ?? -largest, "neginf")];
    const result = isInexact(array.type) ? apply(NAN_TO_NUM, array, ...values) : copy(array);
    if (inPlace) write(array, result, true);
    return inPlace ? array : result;
  },
);
