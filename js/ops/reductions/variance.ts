// The variance built from other operations, for cases that Rust's kernel lacks: the GPU, and masked data.

import type { NdArray, Operand } from "../../core/ndarray.js";
import { divide, subtract } from "../elementwise/arithmetic.js";
import { squaredMagnitude } from "../parameters/floats.js";

/** How to sum the elements that are included. */
export interface Sample {
  /**
   * Sums over the reduced axes. If `broadcasts`, they are kept with length 1; otherwise the sum has the result's shape.
   */
  sum(terms: NdArray, broadcasts: boolean): NdArray;
  /** Sets the terms of the excluded elements to 0. */
  counted(terms: NdArray): NdArray;
  /** The number of included elements. `freedom` is that minus `ddof`, in the result's shape. */
  count: Operand;
  freedom: Operand;
  /** The mean, if it is known. */
  mean?: NdArray;
}

export function varianceOf(values: NdArray, { sum, counted, count, freedom, mean }: Sample): NdArray {
  const centre = mean ?? divide(sum(counted(values), true), count);
  return divide(sum(squaredMagnitude(counted(subtract(values, centre))), false), freedom);
}
