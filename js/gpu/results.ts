// The GPU arrays within what a user's function returns.

import type { NdArray } from "../core/ndarray.js";
import { findArrays, mapWithin } from "../core/trees.js";

export function gpuArraysIn(value: unknown): NdArray[] {
  const arrays: NdArray[] = [];
  findArrays(value, (array) => array.device === "gpu" && arrays.push(array));
  return arrays;
}

/** `value` with each of `arrays` replaced by its copy on the CPU. */
export async function withCopies(
  value: unknown,
  arrays: NdArray[],
  toCpu: (array: NdArray) => Promise<NdArray>,
): Promise<unknown> {
  const copies = await Promise.all(arrays.map(toCpu));
  return mapWithin(value, (item) => copies[arrays.indexOf(item as NdArray)] ?? item);
}
