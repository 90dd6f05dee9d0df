// The part of `promotion: "safe"` that depends on what the user passed, and not on dtypes alone.

import { asUser } from "../core/call-depth.js";
import { isInexact, itemSize, realType, type Type, typeName, typeOfTypedArray, WEAK } from "../core/dtype.js";
import { MOST_PIECES } from "../core/list-limits.js";
import { NdArray } from "../core/ndarray.js";

function typeOfArray(value: unknown): Type[] {
  const type = value instanceof NdArray ? value.type : ArrayBuffer.isView(value) ? typeOfTypedArray(value) : undefined;
  return type === undefined ? [] : [type];
}

/** Throws if a weak array would be narrowed. A literal may be, but an array holds data that would lose precision. */
export function checkWeakArrays(args: readonly unknown[]): void {
  // Skip very long lists: they are refused later if they hold arrays, and they may be mostly holes.
  const values = asUser(() => args.filter((arg) => !Array.isArray(arg) || arg.length <= MOST_PIECES).flat());
  const weak = values.find((value) => value instanceof NdArray && value.weak) as NdArray | undefined;
  const floats = values.flatMap(typeOfArray).filter((type) => isInexact(type) && !(type & WEAK));
  if (!weak || floats.length === 0 || floats.some((type) => itemSize(realType(type)) >= itemSize(realType(weak.type))))
    return;
  const pair = `${typeName(weak.type)} and ${typeName(floats[0])}`;
  throw new TypeError(`${pair} do not combine in safe promotion mode; convert one with astype`);
}
