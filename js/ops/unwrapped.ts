// Sums of products of an integer array with JavaScript numbers, which must throw rather than wrap.

import { deviceOf } from "../core/device.js";
import {
  dtypeName,
  FLOAT32,
  FLOAT64,
  INT64,
  integerRange,
  isInteger,
  itemSize,
  strong,
  type Type,
  UINT64,
  WHOLE,
} from "../core/dtype.js";
import type { NdArray } from "../core/ndarray.js";
import { onlyItem } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { convert } from "../core/step.js";
import { asType } from "../core/views.js";
import { absolute, subtract } from "./arithmetic.js";
import { extremes } from "./indices.js";
import { less } from "./logic.js";

/** `body(type)`, which computes in the type that it is given, checked as rule 3 asks if one of `arrays` is a literal. */
export function withoutWrapping(arrays: readonly NdArray[], type: Type, body: (type: Type) => NdArray): NdArray {
  if (!isInteger(type) || !arrays.some((array) => array.argument === WHOLE)) return body(type);
  const device = deviceOf(arrays);
  if (device) {
    const result = body(type);
    device.guard(result, body(FLOAT32));
    return result;
  }
  // A wrapped result is a multiple of 2^64 from the true one, which floats are accurate enough to show.
  const wide = convert(body(INT64), strong(type) === UINT64 ? UINT64 : INT64);
  const isTrue = onlyItem(reduce("all", less(absolute(subtract(body(FLOAT64), convert(wide, FLOAT64))), 2 ** 62)));
  const [[low, above], [least, most]] = [
    integerRange(type),
    itemSize(type) === 8 || wide.size === 0 ? [0, 0] : extremes(wide),
  ];
  if (isTrue && least >= low && most < above) return asType(wide, type);
  const ways = "convert with astype to a wider dtype, or write the numbers as bigints (2n) to wrap as NumPy does";
  throw new RangeError(`a result does not fit ${dtypeName(type)}; ${ways}`);
}
