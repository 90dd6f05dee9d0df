// Finding values among sorted ones.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import { deviceOf } from "../../core/device.js";
import { FLOAT32, FLOAT64, INT32, INT64, isInteger, itemSize, strong, type Type, UINT64 } from "../../core/dtype.js";
import { callKernel } from "../../core/kernel-call.js";
import { Layout } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { asNumbers } from "../../core/ndarray.js";
import { onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { contiguous, filled } from "../../core/step.js";
import { choice, flag } from "../../core/values.js";
import { detached, raveled, requireDimensions, sliced, withAxisAt } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { add, clip, subtract } from "../elementwise/arithmetic.js";
import { greater, less } from "../elementwise/logic.js";
import { take, where } from "../indexing/selection.js";
import { requireReal } from "../parameters/floats.js";
import { counting, index } from "../parameters/indices.js";
import { flip } from "../shapes/shape.js";
import { sort } from "./sorting.js";

const isWide = (array: NdArray): boolean => isInteger(array.type) && itemSize(array.type) === 8;

/** Whether to compare as the list's own 64-bit integers. Everything else compares exactly as `float64`. */
function comparesAsIntegers(sorted: NdArray, needles: NdArray): boolean {
  return isWide(sorted) && isInteger(needles.type);
}

/** The dtype in which the kernel reads the list. */
function typeToSearch(sorted: NdArray, needles: NdArray): Type {
  const own = strong(sorted.type);
  return comparesAsIntegers(sorted, needles) || own === INT32 || own === INT64 || own === FLOAT32 ? own : FLOAT64;
}

/** Searches with the kernel. This copies the whole list if it is strided, or has a dtype that the kernel lacks. */
function searchWhole(sorted: NdArray, needles: NdArray, right: boolean): NdArray {
  const own = strong(requireReal(sorted).type);
  const [exact, type] = [comparesAsIntegers(sorted, needles), typeToSearch(sorted, needles)];
  const kernel = (list: number, values: number, out: number): number =>
    wasm.searchSorted(list, values, out, type, sorted.size, needles.size, right, exact);
  const inputs = [contiguous(sorted, type), contiguous(requireReal(needles), exact ? type : FLOAT64)];
  const places = asNumbers(callKernel("searchsorted", inputs, [[needles.layout.contiguous, INT32]], kernel)[0]);
  if (!exact || (own === UINT64) === (strong(needles.type) === UINT64)) return places;
  // A needle that the list's dtype cannot hold lies beyond one end.
  return own === UINT64
    ? where(less(needles, 0), index(0), places)
    : where(greater(needles, 2n ** 63n - 1n), index(sorted.size), places);
}

/** Each round of `searchBySamples` cuts a needle's range into this many parts. */
const SAMPLES = 16;
/** The fixed cost and the cost per needle of sampling, measured in copied elements. */
const COST_OF_STARTING = 2 ** 16;
const COST_OF_NEEDLE = 2 ** 10;

/** Whether to read a few elements of a list for each needle, rather than copy all of it. */
export function isWorthSampling(list: NdArray, needles: NdArray): boolean {
  // Below 2^30, a sample's position cannot overflow before it is clipped to the list.
  return list.size > COST_OF_STARTING + COST_OF_NEEDLE * needles.size && list.size <= 2 ** 30;
}

/**
 * Searches a list without copying it; `read` gives its elements at any positions. Each round samples the range that
 * each needle is known to lie in, and searches all the samples as one short sorted list, which narrows the ranges.
 */
function searchBySamples(
  length: number,
  read: (positions: NdArray) => NdArray,
  needles: NdArray,
  right: boolean,
): NdArray {
  const none = asNumbers(filled(Layout.of([1]), 0, INT32));
  // How many elements are known to come before each needle.
  let before = none;
  for (let stretch = length; stretch > 0; ) {
    const step = Math.ceil(stretch / SAMPLES);
    const reached = add(withAxisAt(raveled(before), 1), counting(SAMPLES + 1, 0, step));
    const counts = sort(raveled(clip(reached, index(1), index(length))));
    const found = searchWhole(read(subtract(counts, index(1))), needles, right);
    before = take(join([none, counts], 0), found);
    stretch = step - 1;
  }
  return before;
}

/** `sorter`, if given, lists the positions of `list` in order. */
function search(list: NdArray, needles: NdArray, right: boolean, sorter?: NdArray): NdArray {
  const device = deviceOf([list, needles, sorter ?? 0]);
  if (device) return asNumbers(device.search(detached(sorter ? take(list, sorter) : list), detached(needles), right));
  const needsCopy = sorter || !list.layout.isContiguous || strong(list.type) !== typeToSearch(list, needles);
  if (!needsCopy || !isWorthSampling(list, needles))
    return searchWhole(sorter ? take(list, sorter) : list, needles, right);
  const read = (positions: NdArray): NdArray => take(detached(list), sorter ? take(sorter, positions) : positions);
  return searchBySamples(list.size, read, needles, right);
}

const SIDES = ["left", "right"] as const;

/** Where each of `v` would go in the sorted `a`: before its equals, or after them if `side` is `"right"`. */
export const searchsorted = define(
  "searchsorted",
  ["a", "v", "side?", "sorter?"],
  (a: ArrayLike, v: ArrayLike, side?: (typeof SIDES)[number], sorter?: ArrayLike | null): NdArray => {
    const list = requireDimensions(asArray(a), 1, 1);
    const order = sorter === undefined || sorter === null ? undefined : requireDimensions(asArray(sorter), 1, 1);
    if (order && order.size !== list.size)
      throw new RangeError(`sorter has ${order.size} indices, but a has ${list.size} elements`);
    return search(list, asArray(v), choice(side, "side", SIDES) === 1, order);
  },
);

/** `vector[1:] < vector[:-1]`, for a vector that is not empty. */
export function fallsIn(vector: NdArray): NdArray {
  return less(sliced(vector, 0, 1, vector.size - 1), sliced(vector, 0, 0, vector.size - 1));
}

export function rises(vector: NdArray): boolean {
  return vector.size < 2 || !onlyItem(reduce("any", fallsIn(vector)));
}

/**
 * The index of the bin that each of `x` lies in, where 0 is before the first edge. A bin includes its left edge, or
 * with `right` its right one.
 */
export const digitize = define(
  "digitize",
  ["x", "bins", "right?"],
  (x: ArrayLike, bins: ArrayLike, right?: boolean) => {
    const [values, edges, after] = [asArray(x), requireDimensions(asArray(bins), 1, 1), !flag(right, "right")];
    if (rises(edges)) return search(edges, values, after);
    if (rises(flip(edges))) return subtract(index(edges.size), search(flip(edges), values, after));
    throw new RangeError("bins must all rise or all fall");
  },
);
