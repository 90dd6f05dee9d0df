// PyTorch's dtypes, where they differ from those of `np`.

import { defineVariadic } from "../api/define.js";
import { asArray } from "../core/convert.js";
import {
  BOOL,
  COMPLEX64,
  complexType,
  FLOAT32,
  INT64,
  isComplex,
  isInexact,
  isInteger,
  strong,
  type Type,
} from "../core/dtype.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { asType } from "../core/views.js";

const narrowWeak = defineVariadic("Tensor", ([array]: [NdArray]) => {
  const type = isComplex(array.type) ? COMPLEX64 : isInexact(array.type) ? FLOAT32 : strong(array.type);
  return asType(array, type);
});

/** A tensor is never weak: where NumPy's rules leave the width open, PyTorch takes `float32`. */
export function asTorchType(array: NdArray): NdArray {
  return array.weak ? narrowWeak(array) : array;
}

/** Indices and integer sums are `int64`, which the GPU does not have. */
export function asLong(array: NdArray): NdArray {
  return array.device === "cpu" && isInteger(array.type) ? asType(array, INT64) : array;
}

/** Bool, integer, float and complex, in that order. */
export function kind(type: Type): number {
  return isComplex(type) ? 3 : isInexact(type) ? 2 : type === BOOL ? 0 : 1;
}

/** In PyTorch, a 0-d tensor combined with one that has dimensions can raise the result's kind, but not its width. */
function narrowed(operand: NdArray, beside: NdArray): NdArray {
  if (operand.ndim > 0 || beside.ndim === 0 || operand.weak) return operand;
  if (kind(operand.type) <= kind(beside.type)) return asType(operand, beside.type);
  return isInexact(beside.type) ? asType(operand, complexType(beside.type)) : operand;
}

/** Two operands, converted so that numlane's promotion gives PyTorch's dtype. Two numbers give `float32`. */
export function operands(first: unknown, second: unknown): [Operand, Operand] {
  if (typeof first === "number") {
    const array = typeof second === "number" ? asType(asArray(second), FLOAT32) : asArray(second);
    return [operands(array, first)[1], array];
  }
  const array = asArray(first);
  // A bool tensor combined with a whole number gives integers.
  if (typeof second === "number")
    return [array, array.type === BOOL && Number.isSafeInteger(second) ? asArray(BigInt(second)) : second];
  const other = asArray(second);
  return other.type === array.type ? [array, other] : [narrowed(array, other), narrowed(other, array)];
}
