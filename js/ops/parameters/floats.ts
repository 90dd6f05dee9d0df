// The dtypes that composed functions work in.

import { asArray } from "../../core/convert.js";
import { inexactType, isComplex, isHalf, isInexact, parseDType, type Type, workingType } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import type { NdArray } from "../../core/ndarray.js";
import { checkPromotion, commonTypeOf, Op } from "../../core/signature.js";
import { convert } from "../../core/step.js";
import { asType } from "../../core/views.js";

/** Runs `body` on `a` converted to `dtype`, if there is one, and gives a result of that dtype. */
export function inDType(a: unknown, dtype: unknown, body: (array: NdArray) => NdArray, real = false): NdArray {
  if (dtype === undefined || dtype === null) return body(asArray(a));
  const type = parseDType(dtype);
  const result = body(asType(asArray(a), type));
  return real && isInexact(type) ? result : asType(result, type);
}

/** Runs `body` on `array` as floats, with 16-bit ones widened so that only the result is rounded to 16 bits. */
export function asFloats(array: NdArray, body: (floats: NdArray) => NdArray): NdArray {
  const result = body(convert(array, workingType(inexactType(array.type))));
  return isHalf(array.type) ? convert(result, array.type) : result;
}

/** As `asFloats`, for real arrays that are promoted together. `body` is given the dtype to work in. */
export function inCommonFloats(arrays: readonly NdArray[], body: (working: Type) => NdArray): NdArray {
  const type = inexactType(commonTypeOf(arrays.map(requireReal)));
  const result = body(workingType(type));
  return isHalf(type) ? convert(result, type) : result;
}

export function requireReal(array: NdArray): NdArray {
  if (isComplex(array.type)) throw new TypeError(`${array.dtype} is not supported; convert it with astype`);
  return array;
}

const SQUARED_MAGNITUDE = new Op("squaredMagnitude");

export function squaredMagnitude(array: NdArray): NdArray {
  return apply(SQUARED_MAGNITUDE, array);
}

/** Converts an operand to the promoted type. Throws if a weak one does not fit. */
export function promoted(array: NdArray, type: Type): NdArray {
  checkPromotion(array, type);
  return array.argument === type ? array : asType(array, type);
}

const REPLACE_NAN = new Op("replaceNan");

export function withoutNan(array: NdArray, replacement: number): NdArray {
  return isInexact(array.type) ? apply(REPLACE_NAN, array, replacement) : array;
}
