// The norms of vectors, of any order. They need no side module.

import type { Axes } from "../../api/signature-types.js";
import { realType } from "../../core/dtype.js";
import type { NdArray } from "../../core/ndarray.js";
import { ABSOLUTE, isFew, reduce, reduceFew } from "../../core/reduce.js";
import { convert } from "../../core/step.js";
import { describe, real } from "../../core/values.js";
import { absolute } from "../elementwise/arithmetic.js";
import { notEqual } from "../elementwise/logic.js";
import { asFloats } from "../parameters/floats.js";
import { magnitude } from "../reductions/magnitudes.js";
import { euclideanNorm } from "./statistics.js";

/** The maximum of `sizes`, or the minimum if `order` is negative. The maximum of an empty array is 0. */
export function extreme(sizes: NdArray, order: number, axis: unknown, keepdims: boolean): NdArray {
  return reduce(order < 0 ? "min" : sizes.size > 0 ? "max" : "sum", sizes, axis, keepdims);
}

export function ofVectors(array: NdArray, ord: unknown, axis: unknown, keepdims: boolean): NdArray {
  if (typeof ord === "string") throw new RangeError(`ord ${describe(ord)} is not a norm of vectors`);
  const order = real(ord ?? 2, "ord");
  if (order === 2) return euclideanNorm(array, axis as Axes, keepdims);
  if (order === 1 && isFew(array, axis, keepdims)) return reduceFew("sum", array, ABSOLUTE);
  return asFloats(array, (values) => {
    const sum = (terms: NdArray): NdArray => reduce("sum", terms, axis, keepdims);
    if (order === 0) return convert(sum(notEqual(values, 0)), realType(values.type));
    if (!Number.isFinite(order)) return extreme(absolute(values), order, axis, keepdims);
    return order === 1 ? sum(absolute(values)) : magnitude(values, order, axis, keepdims);
  });
}
