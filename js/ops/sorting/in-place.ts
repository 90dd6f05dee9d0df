// The methods that order an array in place.

import { define } from "../../api/define.js";
import { live, type NdArray } from "../../core/ndarray.js";
import { write } from "../../core/write.js";
import { partition, sort } from "./sorting.js";

function axisToKeep(axis: number | undefined): number | undefined {
  if (axis === null) throw new TypeError("an array ordered in place keeps its shape, so axis cannot be null");
  return axis;
}

/** Sorts in place along `axis`, the last by default. Returns the array. */
export const sortInPlace = define("sort", ["a", "axis?"], (a: NdArray, axis?: number) => {
  write(live(a), sort(a, axisToKeep(axis)));
  return a;
});

/** Partitions in place along `axis`, the last by default. Returns the array. */
export const partitionInPlace = define(
  "partition",
  ["a", "kth", "axis?"],
  (a: NdArray, kth: number | readonly number[], axis?: number) => {
    write(live(a), partition(a, kth, axisToKeep(axis)));
    return a;
  },
);
