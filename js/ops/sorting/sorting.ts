// Putting elements in order.

import { define } from "../../api/define.js";
import { asArray, asArrays } from "../../core/convert.js";
import { complexType, inexactType } from "../../core/dtype.js";
import { sorted } from "../../core/kernels.js";
import { parseAxis, sameShape, showShape } from "../../core/layout.js";
import { free } from "../../core/lifetime.js";
import { type ArrayLike, asNumbers, type NdArray } from "../../core/ndarray.js";
import { reduce } from "../../core/reduce.js";
import { convert, copy } from "../../core/step.js";
import { isTracked } from "../../core/tape.js";
import { choice, flag, integer, integers } from "../../core/values.js";
import { detached, sliced } from "../../core/views.js";
import { subtract } from "../elementwise/arithmetic.js";
import { takeAlongAxis } from "../indexing/selection.js";
import { alongAxis } from "../parameters/axes.js";
import { requireReal } from "../parameters/floats.js";
import { index } from "../parameters/indices.js";
import { flip } from "../shapes/shape.js";

const KINDS = ["quicksort", "mergesort", "heapsort", "stable"] as const;

/** A tracked array is gathered by its `argsort`, because a gather has a gradient. */
function inOrder(array: NdArray, axis: number, indices: boolean, place?: number): NdArray {
  if (!isTracked(array)) return sorted(array, axis, indices, place);
  const order = sorted(detached(array), axis, true, place);
  return indices ? order : takeAlongAxis(array, order, axis);
}

function sorter(name: string, indices: boolean) {
  return define(
    name,
    ["a", "axis?", "kind?", "*stable"],
    (a: ArrayLike, axis?: number | null, kind?: (typeof KINDS)[number], stable?: boolean) => {
      // The one sort here is both stable and the fastest, so these are only validated.
      choice(kind, "kind", KINDS);
      flag(stable, "stable");
      const [array, along] = alongAxis(a, axis === undefined ? -1 : axis);
      return inOrder(array, along, indices);
    },
  );
}

/** A copy sorted along `axis`, the last by default, with NaN last; with `axis: null`, flattened. */
export const sort = sorter("sort", false);

/** The indices that would sort `a` along `axis`. Equal elements keep their order. */
export const argsort = sorter("argsort", true);

function partitioner(name: string, indices: boolean) {
  return define(
    name,
    ["a", "kth", "axis?", "kind?"],
    (a: ArrayLike, kth: number | readonly number[] | NdArray, axis?: number | null, kind?: "introselect") => {
      choice(kind, "kind", ["introselect"]);
      const [array, along] = alongAxis(a, axis === undefined ? -1 : axis);
      const [places, length] = [integers(kth, "kth"), array.shape[along]];
      const outside = array.size === 0 ? undefined : places.find((place) => place < -length || place >= length);
      if (outside !== undefined) throw new RangeError(`kth ${outside} is out of bounds for a length of ${length}`);
      // With more than one `kth`, a full sort is quickest.
      return inOrder(
        array,
        along,
        indices,
        places.length === 1 && length > 0 ? (places[0] + length) % length : undefined,
      );
    },
  );
}

/** A copy with the element at `kth` where sorting would put it, none larger before it, and none smaller after. */
export const partition = partitioner("partition", false);
/** The indices that would partition `a`. */
export const argpartition = partitioner("argpartition", true);

/** The positions of the `count` smallest elements of each line, or the largest, in rising order of value. */
function outermost(array: NdArray, axis: number, count: number, areLargest: boolean): NdArray {
  const length = array.layout.shape[axis];
  const start = areLargest ? length - count : 0;
  // If `count` is half the line or more, one full sort is quicker than a partition and two sorts.
  if (count === 0 || length <= 2 * count) return sliced(sorted(array, axis, true), axis, start, count);
  const parted = sorted(array, axis, true, areLargest ? start : count - 1);
  const chosen = sorted(sliced(parted, axis, start, count), axis, false);
  return takeAlongAxis(chosen, sorted(takeAlongAxis(array, chosen, axis), axis, true), axis);
}

/** The positions of the `count` largest elements of each line, largest first. Equal elements keep their order. */
function largestFirst(array: NdArray, axis: number, count: number): NdArray {
  if (count === 1) return reduce("argmax", array, axis, true);
  // Sorting the reversed array stably and then reversing the result keeps equal elements in order.
  const fromEnd = flip(outermost(flip(array, axis), axis, count, true), axis);
  return asNumbers(subtract(index(array.layout.shape[axis] - 1), fromEnd));
}

/**
 * The `k` largest elements along `axis`, the last by default, and their indices, largest first; or with
 * `largest: false` the smallest. NaN counts as the largest, and of equal elements the earlier comes first.
 */
export const topk = define(
  "topk",
  ["a", "k", "axis?", "largest?"],
  (a: ArrayLike, k: number, axis?: number, largest?: boolean): [values: NdArray, indices: NdArray] => {
    const array = requireReal(asArray(a));
    const [count, along] = [integer(k, "k", 0), parseAxis(axis ?? -1, array.ndim)];
    const length = array.layout.shape[along];
    if (count > length) throw new RangeError(`k is ${count}, but axis ${along} has only ${length} elements`);
    const indices = flag(largest, "largest", true)
      ? largestFirst(detached(array), along, count)
      : copy(outermost(detached(array), along, count, false));
    return [takeAlongAxis(array, indices, along), indices];
  },
);

/** The indices that sort by the last of `keys`, with ties broken by the one before it, and so on. */
export const lexsort = define("lexsort", ["keys", "axis?"], (keys: readonly ArrayLike[] | NdArray, axis?: number) => {
  const [first, ...rest] = asArrays(keys, "keys").map(detached);
  const odd = rest.find((key) => !sameShape(key.shape, first.shape));
  if (odd)
    throw new RangeError(`keys of shapes ${showShape(first.shape)} and ${showShape(odd.shape)} must be the same`);
  if (first.ndim === 0) return index(0);
  const along = parseAxis(axis ?? -1, first.ndim);
  let order = sorted(first, along, true);
  for (const key of rest) {
    const [earlier, values] = [order, takeAlongAxis(key, order, along)];
    const ties = sorted(values, along, true);
    order = takeAlongAxis(earlier, ties, along);
    for (const used of [earlier, values, ties]) free(used);
  }
  return order;
});

/** A complex copy, sorted along the last axis by the real part and then the imaginary one. */
export const sortComplex = define("sortComplex", ["a"], (a: ArrayLike) => {
  const array = asArray(a);
  return convert(sort(array), complexType(inexactType(array.type)));
});
