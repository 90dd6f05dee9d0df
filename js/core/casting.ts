// NumPy's `casting` parameter.

import {
  BOOL,
  dtypeName,
  exponentBits,
  FLOAT64,
  fractionBits,
  integerRange,
  isComplex,
  isInteger,
  itemSize,
  realType,
  strong,
  type Type,
  typeOr,
} from "./dtype.js";
import type { NdArray } from "./ndarray.js";
import { checkPromotion, commonType, commonTypeOf } from "./signature.js";
import { choice } from "./values.js";
import { asType } from "./views.js";

/** Bool, unsigned, signed, float, complex. */
function kind(type: Type): number {
  if (isInteger(type)) return integerRange(type)[0] < 0 ? 2 : 1;
  return type === BOOL ? 0 : isComplex(type) ? 4 : 3;
}

function keepsEveryValue(from: Type, to: Type): boolean {
  if (from === BOOL || kind(from) > kind(to)) return from === BOOL;
  if (isInteger(to)) return integerRange(from)[1] <= integerRange(to)[1];
  // NumPy counts a 64-bit integer as safe in float64, though it may be rounded.
  if (isInteger(from)) return realType(to) === FLOAT64 || 8 * itemSize(from) <= fractionBits(to) + 1;
  return fractionBits(from) <= fractionBits(to) && exponentBits(from) <= exponentBits(to);
}

const CASTINGS = ["safe", "same_kind", "unsafe", "no", "equiv"] as const;

/** NumPy's rules for which conversions are allowed. */
export type Casting = (typeof CASTINGS)[number];

/** Both types are strong. The rule is `"safe"` by default. */
export function allowsCast(casting: unknown, from: Type, to: Type): boolean {
  return [keepsEveryValue(from, to), kind(from) <= kind(to), true][choice(casting, "casting", CASTINGS)] ?? from === to;
}

/** Throws unless `casting` lets `array` become `type`. A weak array first adapts to `type`, if it is of that kind. */
export function checkCast(casting: unknown, array: NdArray, type: Type): void {
  const own = array.weak ? commonType([strong(type), array.argument]) : array.type;
  if (!allowsCast(casting, strong(own), strong(type)))
    throw new TypeError(`${array.dtype} cannot be cast to ${dtypeName(type)} as "${casting}"; convert it with astype`);
  checkPromotion(array, own);
}

/**
 * Converts the arrays to `dtype`, or else their common type, if `casting` allows it. With no `casting`, does nothing.
 */
export function castAll(casting: unknown, arrays: NdArray[], dtype: unknown): NdArray[] {
  if (casting === undefined) return arrays;
  const type = typeOr(dtype, commonTypeOf(arrays));
  for (const array of arrays) checkCast(casting, array, type);
  return arrays.map((array) => asType(array, type));
}
