// An array's values as real numbers, which is all that a plot or a statistic can use.

import type { NdArray } from "numlane";
import * as np from "numlane";
import type { Statistics } from "./types.js";

export const isComplex = (array: NdArray): boolean => array.dtype.startsWith("complex");

/** The values as `float64`, or their magnitudes if they are complex. */
export function realValues(array: NdArray): NdArray {
  return (isComplex(array) ? array.abs() : array).astype("float64");
}

/** The real values that are neither NaN nor infinite, in any shape. */
export function finiteValues(array: NdArray): NdArray {
  const values = realValues(array);
  const finite = values.isfinite();
  return np.all(finite) ? values : values.get(finite);
}

export function statisticsOf(array: NdArray): Statistics | undefined {
  const values = finiteValues(array);
  if (values.size === 0) return undefined;
  return {
    min: Number(values.min()),
    max: Number(values.max()),
    mean: Number(values.mean()),
    std: Number(values.std()),
    missing: array.size - values.size,
  };
}
