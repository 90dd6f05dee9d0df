// Choosing elements by position or by condition.

import { define, defineVariadic } from "../api/define.js";
import { asArray, asArrays, asOperand } from "../core/convert.js";
import { BOUNDS } from "../core/device.js";
import { BOOL, INT32, isInexact, strong } from "../core/dtype.js";
import { apply } from "../core/elementwise.js";
import { sequence } from "../core/kernels.js";
import { checkDimensions, Layout, range, replaced, SCALAR, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { nonzeroPositions, Picking, pickAlong } from "../core/picking.js";
import { argumentCode, checkFit, checkPromotion, commonType, WHERE } from "../core/signature.js";
import { convert, filled } from "../core/step.js";
import { choice, integer, Slice } from "../core/values.js";
import { narrowed, raveled, requireDimensions, view } from "../core/views.js";
import { alongAxis } from "./axes.js";

/** Python's `start:stop:step`, for an index built at run time. One argument is `stop`; `null` leaves a part out. */
export function slice(
  ...bounds: [stop: number | null] | [start: number | null, stop: number | null, step?: number | null]
): Slice {
  const given = bounds.length === 1 ? [null, bounds[0]] : bounds;
  const [start, stop, step] = range(3).map((i) =>
    (given[i] ?? null) === null ? null : integer(given[i], "slice: a bound"),
  );
  return new Slice(start, stop, step);
}

/** The elements at `indices` along `axis`, or in the flattened array. `mode` says what an index out of bounds means. */
export const take = define(
  "take",
  ["a", "indices", "axis?", "mode?", "*out"],
  (a: ArrayLike, indices: ArrayLike, axis?: number | null, mode?: (typeof BOUNDS)[number]) => {
    const [array, along] = alongAxis(a, axis);
    return pickAlong(array, asArray(indices), along).gather(choice(mode, "mode", BOUNDS));
  },
);

/** For each line along `axis`, the last by default, the elements at that line of `indices`, as `argsort` gives them. */
export const takeAlongAxis = define(
  "takeAlongAxis",
  ["arr", "indices", "axis?"],
  (arr: ArrayLike, indices: ArrayLike, axis?: number | null) => {
    const [array, along] = alongAxis(arr, axis === undefined ? -1 : axis);
    const positions = requireDimensions(asArray(indices), array.ndim, array.ndim);
    const { shape, strides } = array.layout;
    const picks = shape.map((length, i) => ({
      indices: i === along ? positions : onAxis(sequence(0, 1, length, INT32), i, shape.length),
      axis: i,
      length,
      stride: strides[i],
    }));
    return new Picking(array, SCALAR, 0, picks).gather();
  },
);

/** A vector as axis `axis` of `ndim`. */
function onAxis(vector: NdArray, axis: number, ndim: number): NdArray {
  const { size, strides } = vector.layout;
  return view(vector, new Layout(replaced(range(ndim).fill(1), axis, size), range(ndim).fill(strides[0])));
}

/** The slices along `axis`, or the elements of the flattened array, where `condition` is true. */
export const compress = define(
  "compress",
  ["condition", "a", "axis?", "*out"],
  (condition: ArrayLike, a: ArrayLike, axis?: number | null) => {
    const [array, along] = alongAxis(a, axis);
    return pickAlong(array, nonzeroPositions(requireDimensions(asArray(condition), 1, 1), true), along).gather();
  },
);

/** The indices of the nonzero elements: one array for each axis. */
export const nonzero = define("nonzero", ["a"], (a: ArrayLike) => {
  const array = requireDimensions(asArray(a), 1);
  if (array.ndim === 1) return [nonzeroPositions(array, true)];
  const rows = nonzeroPositions(array, false);
  return range(array.ndim).map((axis) => raveled(narrowed(rows, 0, axis, 1)));
});

export interface Where {
  (condition: ArrayLike, x: ArrayLike, y: ArrayLike): NdArray;
  (condition: ArrayLike): NdArray[];
}

/** `x` where `condition` is nonzero, and `y` elsewhere. With the condition alone, the same as `nonzero`. */
export const where = define("where", ["condition", "x?", "y?"], (condition: ArrayLike, x?: ArrayLike, y?: ArrayLike) =>
  x === undefined && y === undefined
    ? nonzero(condition)
    : apply(WHERE, asOperand(condition), asOperand(x), asOperand(y)),
) as unknown as Where;

/** For each element, the choice that goes with the first true condition, or `default`, which is 0 if not given. */
export const select = define(
  "select",
  ["condlist", "choicelist", "default?"],
  (condlist: readonly ArrayLike[], choicelist: readonly ArrayLike[], otherwise?: ArrayLike) => {
    const [conditions, choices] = [asArrays(condlist, "condlist"), asArrays(choicelist, "choicelist")];
    if (conditions.length !== choices.length) {
      throw new RangeError(`${conditions.length} conditions do not match ${choices.length} choices`);
    }
    const wrong = conditions.find((condition) => condition.type !== BOOL);
    if (wrong) throw new TypeError(`conditions must be bool, not ${wrong.dtype}`);
    const last = asOperand(otherwise ?? false);
    const type = commonType([...choices, last].map(argumentCode));
    checkPromotion(last, type);
    const start = filled(typeof last === "number" ? SCALAR : last.layout.packed, last, type);
    return conditions.reduceRight((rest, condition, i) => apply(WHERE, condition, choices[i], rest), start);
  },
);

/** Index arrays that pick every combination of the given indices or masks, one for each axis. */
export const ix = defineVariadic("ix", (values: ArrayLike[]) => {
  checkDimensions(values.length);
  return values.map((value, axis) => {
    const given = asArray(value);
    if (given.ndim !== 1) throw new RangeError(`each index must be a vector, not of shape ${showShape(given.shape)}`);
    const isList = given.weak && isInexact(given.type);
    if (isList) checkFit(given, INT32);
    const indices =
      strong(given.type) === BOOL ? nonzeroPositions(given, true) : isList ? convert(given, INT32) : given;
    return onAxis(indices, axis, values.length);
  });
});
