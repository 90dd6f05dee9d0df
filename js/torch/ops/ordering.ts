// Functions that put elements in order, or pick them by it.

import { isInexact } from "../../core/dtype.js";
import { NdArray } from "../../core/ndarray.js";
import { isTracked } from "../../core/tape.js";
import { expect, flag } from "../../core/values.js";
import { detached, sliceAt, sliced } from "../../core/views.js";
import * as np from "../../numlane.js";
import { asLines, dimOf, shapedAs } from "../dims.js";
import { operation } from "../operation.js";
import { asLong, operands } from "../promotion.js";
import type { ValuesAndIndices } from "../signature-types.js";
import type { Tensor } from "../tensor.js";
import type { ReduceOptions } from "./reductions.js";

/** What `sort` takes by name. */
export interface SortOptions {
  dim?: number;
  descending?: boolean;
  stable?: boolean;
}

type Pair = [values: NdArray, indices: NdArray];
const PAIR = { givesPair: true };

/** `find` gives the position of one element in each line. The gradient goes to that element, even in a tie. */
function pickedAlong(
  array: NdArray,
  dim: unknown,
  keepdim: unknown,
  find: (lines: NdArray, axis: number, keepdims: true) => NdArray,
): Pair {
  const [lines, axis] = [asLines(array), dimOf(array, dim)];
  const keeps = flag(keepdim, "keepdim") && array.ndim > 0;
  const found = find(lines, axis, true);
  const [values, indices] = [np.takeAlongAxis(lines, found, axis), asLong(found)];
  return keeps ? [values, indices] : [sliceAt(values, axis, 0), sliceAt(indices, axis, 0)];
}

/** The forms of `max` and `min`. */
export interface Extreme {
  (input: Tensor, other?: Tensor): Tensor;
  (input: Tensor, dim: number | ReduceOptions, keepdim?: boolean | ReduceOptions): ValuesAndIndices;
}

function extreme(name: string, ofAll: typeof np.max, find: typeof np.argmax, ofPair: typeof np.maximum) {
  const body = (array: NdArray, dim?: unknown, keepdim?: unknown): NdArray | Pair => {
    if (dim === undefined && keepdim === undefined) return ofAll(array);
    if (!(dim instanceof NdArray)) return pickedAlong(array, dim, keepdim, find);
    expect(keepdim === undefined, "keepdim", "left out beside another tensor", keepdim);
    return ofPair(...operands(array, dim));
  };
  return operation(name, ["dim?", "keepdim?"], body, { ...PAIR, numbers: "parameter" }) as unknown as Extreme;
}

/** The largest element. With `dim`, the largest along it and their indices. With `other`, the larger of each pair. */
export const max = extreme("max", np.max, np.argmax, np.maximum);
/**
 * The smallest element. With `dim`, the smallest along it and their indices. With `other`, the smaller of each pair.
 */
export const min = extreme("min", np.min, np.argmin, np.minimum);

/** Where the lower median of each line is, or its first NaN. */
function findMedian(lines: NdArray, axis: number): NdArray {
  const length = lines.shape[axis];
  if (length === 0) throw new RangeError(`dim ${axis} is empty, and has no median`);
  const middle = sliced(np.argsort(lines, axis), axis, (length - 1) >> 1, 1);
  if (!isInexact(lines.type)) return middle;
  const isNan = np.isnan(lines);
  return np.where(np.any(isNan, axis, true), np.argmax(isNan, axis, true), middle);
}

function medianOfAll(array: NdArray): NdArray {
  const [middle] = pickedAlong(np.ravel(detached(array)), 0, false, findMedian);
  // The largest element not above the median is the median itself, and `max` shares the gradient among ties.
  return isTracked(array) ? np.max(np.where(np.greater(array, middle), -Infinity, array)) : middle;
}

/** The forms of `median`. */
export interface Median {
  (input: Tensor): Tensor;
  (input: Tensor, dim: number | ReduceOptions, keepdim?: boolean | ReduceOptions): ValuesAndIndices;
}

/** The median; or along `dim`, the medians and their indices. Of two middle elements it is the lower. */
export const median = operation(
  "median",
  ["dim?", "keepdim?"],
  (array, dim?: unknown, keepdim?: unknown) =>
    dim === undefined && keepdim === undefined ? medianOfAll(array) : pickedAlong(array, dim, keepdim, findMedian),
  PAIR,
) as unknown as Median;

const SORTING = ["dim?", "descending?", "*stable"] as const;

function orderOf(lines: NdArray, axis: number, descending: unknown, stable: unknown): NdArray {
  flag(stable, "stable");
  if (!flag(descending, "descending")) return np.argsort(lines, axis);
  // Sorting the reversed lines and then reversing the result keeps equal elements in order.
  return np.subtract(lines.shape[axis] - 1, np.flip(np.argsort(np.flip(lines, axis), axis), axis));
}

/** The elements in order along `dim`, the last by default, and where they came from. Equal ones keep their order. */
export const sort = operation(
  "sort",
  SORTING,
  (array, dim?: number, descending?: boolean, stable?: boolean): Pair => {
    const [lines, axis] = [asLines(array), dimOf(array, dim ?? -1)];
    const order = orderOf(lines, axis, descending, stable);
    return [shapedAs(array, np.takeAlongAxis(lines, order, axis)), shapedAs(array, asLong(order))];
  },
  PAIR,
);

/** The indices that `sort` gives. */
export const argsort = operation("argsort", SORTING, (array, dim?: number, descending?: boolean, stable?: boolean) =>
  shapedAs(array, asLong(orderOf(asLines(array), dimOf(array, dim ?? -1), descending, stable))),
);

/** The `k` largest elements along `dim`, the last by default, and their indices; see `np.topk`. They are always sorted. */
export const topk = operation(
  "topk",
  ["k", "dim?", "largest?", "sorted?"],
  (array, k: number, dim?: number, largest?: boolean, sorted?: boolean): Pair => {
    flag(sorted, "sorted");
    const [values, indices] = np.topk(asLines(array), k, dimOf(array, dim ?? -1), largest);
    return [shapedAs(array, values), shapedAs(array, asLong(indices))];
  },
  PAIR,
);

/** What `unique` takes by name. */
export interface UniqueOptions {
  sorted?: boolean;
  returnInverse?: boolean;
  returnCounts?: boolean;
  dim?: number | null;
}

/** The forms of `unique`. */
export interface Unique {
  (input: Tensor, options: UniqueOptions & ({ returnInverse: true } | { returnCounts: true })): Tensor[];
  (input: Tensor, options?: UniqueOptions): Tensor;
}

/**
 * The distinct elements, or slices along `dim`, sorted. `returnInverse` adds which one each element is, and
 * `returnCounts` how often each occurs.
 */
export const unique = operation(
  "unique",
  ["*sorted", "*returnInverse", "*returnCounts", "*dim"],
  (array, sorted?: boolean, returnInverse?: boolean, returnCounts?: boolean, dim?: number | null) => {
    flag(sorted, "sorted");
    const found: NdArray | NdArray[] = np.unique(array, { returnInverse, returnCounts, axis: dim, equalNan: false });
    return Array.isArray(found) ? (found as NdArray[]).map((part, i) => (i === 0 ? part : asLong(part))) : found;
  },
) as unknown as Unique;

/** How often each whole number from 0 up occurs, or the sum of its `weights`. */
export const bincount = operation(
  "bincount",
  ["weights?", "minlength?"],
  (array, weights?: np.ArrayLike | null, minlength?: number) => {
    const counts = np.bincount(array, weights, minlength);
    return weights instanceof NdArray && weights.dtype === "float32" ? np.astype(counts, "float32") : asLong(counts);
  },
);
