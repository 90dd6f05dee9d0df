// The variance as a composition, for what Rust's kernel does not serve: the GPU, and data with some elements left out.

import type { NdArray, Operand } from "../../core/ndarray.js";
import { divide, subtract } from "../elementwise/arithmetic.js";
import { squaredMagnitude } from "../parameters/floats.js";

/** How to add up the elements that count. */
export interface Sample {
  /** Sums over the reduced axes: to the result's shape, or if `broadcasts` with those axes at length 1. */
  sum(terms: NdArray, broadcasts: boolean): NdArray;
  /** Sets the terms of the elements that do not count to 0. */
  counted(terms: NdArray): NdArray;
  /** How many count, and that less `ddof` in the result's shape. */
  count: Operand;
  freedom: Operand;
  /** The mean, if it is known. */
  mean?: NdArray;
}

export function varianceOf(values: NdArray, { sum, counted, count, freedom, mean }: Sample): NdArray {
  const centre = mean ?? divide(sum(counted(values), true), count);
  return divide(sum(squaredMagnitude(counted(subtract(values, centre))), false), freedom);
}
