// Masks, indices and values, as PyTorch takes them.

import { asArray } from "../core/convert.js";
import { BOOL, isInexact } from "../core/dtype.js";
import { showShape } from "../core/layout.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { asType } from "../core/views.js";
import { valueFor } from "../ops/indexing/access.js";
import { requireWhole } from "../ops/parameters/indices.js";

export function asMask(value: unknown, name: string): NdArray {
  const mask = asArray(value);
  if (mask.type !== BOOL) throw new TypeError(`${name} must be bool, not ${mask.dtype}; convert it with .bool()`);
  return mask;
}

export function asIndex(value: unknown): NdArray {
  const index = asArray(value);
  if (index.type === BOOL || (isInexact(index.type) && !index.weak))
    throw new TypeError(`index must be integers, not ${index.dtype}; convert it with .long()`);
  return requireWhole(index, "index");
}

/** One number or a 0-d tensor, in the dtype of `array`. */
export function asValue(array: NdArray, value: unknown): Operand {
  if (typeof value === "number" && isInexact(array.type)) return value;
  const given = valueFor(array, value);
  if (given.ndim > 0) throw new RangeError(`value must be one number, not of shape ${showShape(given.shape)}`);
  return asType(given, array.type);
}

/** Requires one of these numbers of dimensions. */
export function withDimensions(array: NdArray, name: string, ...counts: number[]): NdArray {
  if (counts.includes(array.ndim)) return array;
  const wanted = counts.map((count) => `${count}D`).join(" or ");
  throw new RangeError(`expected ${wanted} ${name}, but got ${name} of size ${showShape(array.shape)}`);
}
