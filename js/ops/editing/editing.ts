// Copies with elements added or taken out.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { asArray, isLiteral } from "../../core/convert.js";
import { BOOL, INT32, isInteger, strong } from "../../core/dtype.js";
import { Layout, parseAxes, range, replaced } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { nonzeroPositions, pickAlong } from "../../core/picking.js";
import { onlyItem } from "../../core/read.js";
import { reduce, scan } from "../../core/reduce.js";
import { checkFit } from "../../core/signature.js";
import { convert, filled } from "../../core/step.js";
import { choice, integer, Slice } from "../../core/values.js";
import { arranged, broadcast, requireDimensions, sliced, view } from "../../core/views.js";
import { add, subtract } from "../elementwise/arithmetic.js";
import { less } from "../elementwise/logic.js";
import { get, set } from "../indexing/access.js";
import { where } from "../indexing/selection.js";
import { alongAxis } from "../parameters/axes.js";
import { asIndices, counting, index, within } from "../parameters/indices.js";
import { concatenate } from "../shapes/joining.js";
import { flip, moveaxis } from "../shapes/shape.js";
import { argsort } from "../sorting/sorting.js";

/** `arr` followed by `values` along `axis`, or both flattened. */
export const append = define(
  "append",
  ["arr", "values", "axis?"],
  (arr: ArrayLike, values: ArrayLike, axis?: number | null) => concatenate([arr, values], axis ?? null),
);

/** Positions along one axis: an integer, a slice, or a list of integers or booleans. */
export type Positions = ArrayLike | Slice | string;

/** Checks a position, and counts a negative one from the end. `limit` is an exclusive upper bound. */
function onePosition(value: unknown, length: number, limit: number): number {
  const position = integer(value, "obj");
  if (position < -length || position >= limit)
    throw new RangeError(`index ${position} is out of bounds for a length of ${length}`);
  return position < 0 ? position + length : position;
}

/** A copy without the slices at `obj` along `axis`, or without those elements of the flattened array. */
const remove = define("delete", ["arr", "obj", "axis?"], (arr: ArrayLike, obj: Positions, axis?: number | null) => {
  const [array, along] = alongAxis(arr, axis);
  const length = array.shape[along];
  if (typeof obj === "number") {
    const at = onePosition(obj, length, length);
    return join([sliced(array, along, 0, at), sliced(array, along, at + 1, length - at - 1)], along);
  }
  const kept = set(
    filled(Layout.of([length]), 1, BOOL),
    obj instanceof Slice || typeof obj === "string" ? obj : asArray(obj),
    false,
  );
  return pickAlong(array, nonzeroPositions(kept, true), along).gather();
});

export { remove as delete };

function placesToInsert(obj: unknown, length: number): NdArray {
  if (obj instanceof Slice || typeof obj === "string") return requireDimensions(get(counting(length), obj), 1, 1);
  const given = requireDimensions(asArray(obj), 0, 1);
  return strong(given.type) === BOOL ? nonzeroPositions(requireDimensions(given, 1), true) : asIndices(given, "obj");
}

/** A copy with `values` put before the positions `obj` along `axis`, or in the flattened array. The dtype is kept. */
export const insert = define(
  "insert",
  ["arr", "obj", "values", "axis?"],
  (arr: ArrayLike, obj: Positions, values: ArrayLike, axis?: number | null) => {
    const [array, along] = alongAxis(arr, axis);
    const [length, given] = [array.shape[along], asArray(values, array.type)];
    if (isInteger(array.type) && isLiteral(values)) checkFit(given, array.type, true);
    const places = typeof obj === "number" ? asArray(obj) : placesToInsert(obj, length);
    const block = (source: NdArray, count: number): NdArray => broadcast(source, replaced(array.shape, along, count));
    if (places.size === 1) {
      const at = onePosition(onlyItem(places), length, length + 1);
      const full = arranged(
        requireDimensions(given, 0, array.ndim),
        range(array.ndim).map((each) => each - array.ndim + given.ndim),
      );
      // As in NumPy, if `obj` is a scalar, the first axis of `values` is moved to `axis`.
      const turned = places.ndim === 0 ? moveaxis(full, 0, along) : full;
      const parts = [
        sliced(array, along, 0, at),
        block(turned, turned.shape[along]),
        sliced(array, along, at, length - at),
      ];
      return join(parts, along, array.type);
    }
    const count = places.size;
    const before = within(where(less(places, 0), add(places, index(length)), places), length + 1, "raise");
    const landings = add(before, argsort(argsort(before)));
    const isOld = filled(Layout.of([length + count]), 1, BOOL);
    pickAlong(isOld, landings, 0).scatter("set", asArray(false));
    const sources = subtract(convert(scan("sum", isOld, 0), INT32), index(1));
    pickAlong(sources, landings, 0).scatter("set", counting(count, length));
    return pickAlong(join([array, block(given, count)], along, array.type), sources, along).gather();
  },
);

/** A view without the zeros at the front, the back or both, along every axis or those in `axis`. */
export const trimZeros = define(
  "trimZeros",
  ["filt", "trim?", "axis?"],
  (filt: ArrayLike, trim?: "fb" | "f" | "b", axis?: number | readonly number[] | null) => {
    const array = asArray(filt);
    const ends = choice(typeof trim === "string" ? trim.toLowerCase() : trim, "trim", ["fb", "f", "b", "bf"]);
    return parseAxes(axis, array.ndim).reduce((result, along) => {
      const used = reduce(
        "any",
        array,
        range(array.ndim).filter((each) => each !== along),
      );
      if (!onlyItem(reduce("any", used))) return sliced(result, along, 0, 0);
      const zeros = (mask: NdArray): number => onlyItem(reduce("argmax", mask)) as number;
      const [front, back] = [ends === 2 ? 0 : zeros(used), ends === 1 ? 0 : zeros(flip(used))];
      return sliced(result, along, front, used.size - front - back);
    }, view(array));
  },
);
