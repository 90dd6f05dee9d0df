// Tensors of row and class numbers.

import { isInteger } from "../../../core/dtype.js";
import { allSamples } from "../../../core/interceptor.js";
import type { NdArray } from "../../../core/ndarray.js";
import { holds } from "../../../core/read.js";
import { extremes } from "../../../ops/parameters/indices.js";
import { arrayOf } from "../arguments.js";

export function integersOf(tensor: unknown, name: string): NdArray {
  const array = arrayOf(tensor, name);
  if (isInteger(array.type)) return array;
  throw new TypeError(`${name} must be a tensor of integers, not ${array.dtype}; convert it with long()`);
}

/** An index outside `[0, count)`, if there is one. Indices on the GPU cannot be read synchronously, so they pass. */
export function outOfRange(indices: NdArray, count: number): number | undefined {
  if (indices.device === "gpu" || holds(indices.ge(0).logicalAnd(indices.lt(count)))) return undefined;
  const [low, high] = extremes(allSamples(indices));
  return low < 0 ? low : high;
}
