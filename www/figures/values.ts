// An array's values as real numbers, which is all that a plot or a statistic can use.

import type { NdArray } from "numlane";
import * as np from "numlane";
import type { Statistics } from "./types.js";

/** How many values become float64 at a time. A whole `uint8` array would take eight times its memory. */
export const BLOCK_SIZE = 2 ** 18;

export const isComplex = (array: NdArray): boolean => array.dtype.startsWith("complex");

/** The values as `float64`, or their magnitudes if they are complex. */
export function realValues(array: NdArray): NdArray {
  return (isComplex(array) ? array.abs() : array).astype("float64");
}

/** Calls `measure` on the finite real values of each block that has some. Its arrays last only for the call. */
export function measureBlocks<Result>(array: NdArray, measure: (values: NdArray) => Result): Result[] {
  const flat = array.ravel();
  const results: Result[] = [];
  for (let start = 0; start < flat.size; start += BLOCK_SIZE) {
    np.scope(() => {
      const block = realValues(flat.get(np.slice(start, start + BLOCK_SIZE)));
      const finite = block.isfinite();
      const values = np.all(finite) ? block : block.get(finite);
      if (values.size > 0) results.push(measure(values));
    });
  }
  return results;
}

export function statisticsOf(array: NdArray): Statistics | undefined {
  const blocks = measureBlocks(array, (values) => ({
    count: values.size,
    min: Number(values.min()),
    max: Number(values.max()),
    mean: Number(values.mean()),
    variance: Number(values.var()),
  }));
  const [first] = blocks;
  if (!first) return undefined;
  const count = blocks.reduce((sum, block) => sum + block.count, 0);
  const average = (of: (block: (typeof blocks)[number]) => number): number =>
    blocks.reduce((sum, block) => sum + of(block) * (block.count / count), 0);
  // Measured from the first block's mean, so that rounding gives a constant array no spread.
  const mean = first.mean + (blocks.length > 1 ? average((block) => block.mean - first.mean) : 0);
  return {
    min: Math.min(...blocks.map(({ min }) => min)),
    max: Math.max(...blocks.map(({ max }) => max)),
    mean,
    std: Math.sqrt(average((block) => block.variance + (block.mean - mean) ** 2)),
    missing: array.size - count,
  };
}
