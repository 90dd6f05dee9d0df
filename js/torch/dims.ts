// The `dim` parameter. PyTorch allows dimension 0 or -1 on a 0-d tensor.

import { parseAxes, parseAxis } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { padded, reshaped } from "../core/views.js";

/** One dimension or several. `null` and `[]` stand for all of them. */
export type Dims = number | readonly number[] | null;

/** One dimension, counted from the start. */
export function dimOf(array: NdArray, dim: unknown): number {
  return parseAxis(dim, Math.max(1, array.ndim));
}

/** The `axis` of a reduction over `dims`. */
export function axesOf<Given extends Dims | undefined>(array: NdArray, dims: Given): Given | undefined {
  if (Array.isArray(dims) && dims.length === 0) return undefined;
  if (array.ndim > 0) return dims;
  parseAxes(dims, 1);
  return undefined;
}

/** A 0-d array as a vector, and any other as it is. */
export function asLines(array: NdArray): NdArray {
  return array.ndim === 0 ? padded(array, 1) : array;
}

/** Undoes `asLines(source)` on a result of the same size. */
export function shapedAs(source: NdArray, result: NdArray): NdArray {
  return source.ndim === 0 ? reshaped(result, []) : result;
}
