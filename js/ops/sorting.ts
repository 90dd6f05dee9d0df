// Putting elements in order.

import { define } from "../api/define.js";
import { asArrays } from "../core/convert.js";
import { sorted } from "../core/kernels.js";
import { parseAxis, sameShape, showShape } from "../core/layout.js";
import { free } from "../core/lifetime.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { isTracked } from "../core/tape.js";
import { choice, flag, integers } from "../core/values.js";
import { detached } from "../core/views.js";
import { alongAxis } from "./axes.js";
import { index } from "./indices.js";
import { takeAlongAxis } from "./selection.js";

const KINDS = ["quicksort", "mergesort", "heapsort", "stable"] as const;

/** A tracked array is picked from by its order, which has a gradient. */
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
      // One stable method is the fastest here, so these are only checked.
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
      // For several places, sorting is the quickest way.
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
