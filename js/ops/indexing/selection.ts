// Choosing elements by position or by condition.

import { define, defineVariadic } from "../../api/define.js";
import type { Axes, Numeric } from "../../api/signature-types.js";
import { asArray, asArrays, asOperand } from "../../core/convert.js";
import { BOUNDS } from "../../core/device.js";
import { BOOL, INT32, isInexact, isInteger, strong, WHOLE } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { checkDimensions, range, SCALAR, showShape } from "../../core/layout.js";
import { type ArrayLike, asNumbers, mayBeWhole, NdArray } from "../../core/ndarray.js";
import { nonzeroPositions, pickAlong } from "../../core/picking.js";
import { reduce } from "../../core/reduce.js";
import { argumentCode, checkFit, commonType, typeThatHolds, WHERE } from "../../core/signature.js";
import { convert, copy, filled } from "../../core/step.js";
import { Complex, choice, flag, real, Slice } from "../../core/values.js";
import { raveled, requireDimensions, sliced, swapped } from "../../core/views.js";
import { equal } from "../elementwise/logic.js";
import { alongAxis, onAxis, pickLines } from "../parameters/axes.js";
import { asIndices, type BoundsMode, index, within } from "../parameters/indices.js";
import { takeFlat } from "./flat.js";

/**
 * Python's `start:stop:step`, for an index built at run time. One argument is `stop`; `null` leaves a part out. Only
 * `mgrid`, `ogrid`, `r_` and `c_` take fractions and a complex step.
 */
export function slice(
  ...bounds: [stop: Numeric | null] | [start: Numeric | null, stop: Numeric | null, step?: Numeric | Complex | null]
): Slice {
  const [start, stop, step] = bounds.length === 1 ? [null, bounds[0]] : bounds;
  const bound = (value: unknown): number | null => ((value ?? null) === null ? null : real(value, "slice: a bound"));
  return new Slice(bound(start), bound(stop), step instanceof Complex ? step : bound(step));
}

function takeFrom(a: ArrayLike, indices: NdArray, axis: number | null | undefined, bounds = 0): NdArray {
  if (axis === undefined || axis === null) return takeFlat(asArray(a), indices, bounds);
  const [array, along] = alongAxis(a, axis);
  return pickAlong(array, indices, along).gather(bounds);
}

/** The elements at `indices` along `axis`, or in the flattened array. `mode` says what an index out of bounds means. */
export const take = define(
  "take",
  ["a", "indices", "axis?", "mode?", "*out"],
  (a: ArrayLike, indices: ArrayLike, axis?: number | null, mode?: BoundsMode) =>
    takeFrom(a, asArray(indices), axis, choice(mode, "mode", BOUNDS)),
);

/** Picks elements along `axis`, the last by default, with separate `indices` for each line, such as `argsort` gives. */
export const takeAlongAxis = define(
  "takeAlongAxis",
  ["arr", "indices", "axis?"],
  (arr: ArrayLike, indices: ArrayLike, axis?: number | null) => {
    if (axis === null) return takeFlat(asArray(arr), requireDimensions(asArray(indices), 1, 1));
    return pickLines(...alongAxis(arr, axis ?? -1), asArray(indices)).gather();
  },
);

/** The slices along `axis`, or the elements of the flattened array, where `condition` is true. */
export const compress = define(
  "compress",
  ["condition", "a", "axis?", "*out"],
  (condition: ArrayLike, a: ArrayLike, axis?: number | null) =>
    takeFrom(a, nonzeroPositions(requireDimensions(asArray(condition), 1, 1), true), axis),
);

/** The indices of the nonzero elements: one array for each axis. */
export const nonzero = define("nonzero", ["a"], (a: ArrayLike) => {
  const array = requireDimensions(asArray(a), 1);
  if (array.ndim === 1) return [nonzeroPositions(array, true)];
  const rows = nonzeroPositions(array, false);
  return range(array.ndim).map((axis) => raveled(sliced(rows, 0, axis, 1)));
});

export interface Where {
  (condition: ArrayLike, x: ArrayLike, y: ArrayLike): NdArray;
  (condition: ArrayLike): NdArray[];
}

/** `x` where `condition` is nonzero, and `y` elsewhere. With the condition alone, the same as `nonzero`. */
export const where = define(
  "where",
  ["condition", "x?", "y?"],
  (condition: ArrayLike, x?: ArrayLike, y?: ArrayLike) =>
    x === undefined && y === undefined
      ? nonzero(condition)
      : apply(WHERE, asOperand(condition), asOperand(x), asOperand(y)),
  { promotesFrom: 1 },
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
    const type = typeThatHolds([last], commonType([...choices, last].map(argumentCode)));
    const start = filled(typeof last === "number" ? SCALAR : last.layout.contiguous, last, type);
    if (isInteger(type) && argumentCode(last) >= WHOLE) asNumbers(start);
    return conditions.reduceRight((rest, condition, i) => apply(WHERE, condition, choices[i], rest), start);
  },
);

/** Index arrays that pick every combination of the given indices or masks, one for each axis. */
export const ix = defineVariadic("ix", (values: ArrayLike[]) => {
  checkDimensions(values.length);
  return values.map((value, axis) => {
    const given = asArray(value);
    if (given.ndim !== 1) throw new RangeError(`each index must be a vector, not of shape ${showShape(given.shape)}`);
    const isList = isInexact(given.type) && mayBeWhole(given);
    if (isList) checkFit(given, INT32);
    const indices =
      strong(given.type) === BOOL ? nonzeroPositions(given, true) : isList ? asNumbers(convert(given, INT32)) : given;
    return onAxis(indices, axis, values.length);
  });
});

/** The elements of `arr` where `condition` is nonzero, both taken flat. */
export const extract = define("extract", ["condition", "arr"], (condition: ArrayLike, arr: ArrayLike) =>
  takeFlat(asArray(arr), flatnonzero(condition)),
);

/** The positions of the nonzero elements in the flattened array. */
export const flatnonzero = define("flatnonzero", ["a"], (a: ArrayLike): NdArray => nonzeroPositions(asArray(a), true));

/** The index of each nonzero element, as a row. */
export const argwhere = define("argwhere", ["a"], (a: ArrayLike) => {
  const array = asArray(a);
  if (array.ndim === 0) return sliced(onAxis(flatnonzero(array), 0, 2), 1, 0, 0);
  return copy(swapped(nonzeroPositions(array, false), 0, 1));
});

/** The number of nonzero elements over `axis`, or of everything. */
export const countNonzero = define(
  "countNonzero",
  ["a", "axis?", "*keepdims"],
  (a: ArrayLike, axis?: Axes, keepdims?: boolean) =>
    asNumbers(convert(reduce("sum", convert(asArray(a), BOOL), axis, flag(keepdims, "keepdims")), INT32)),
);

/** With more scalar choices than this, `choose` uses a table lookup instead of testing each choice. */
const FEW_CHOICES = 4;

/**
 * Uses each element of `a` as an index into `choices`, and takes that choice's matching element. All broadcast
 * together.
 */
export const choose = define(
  "choose",
  ["a", "choices", "mode?", "*out"],
  (a: ArrayLike, choices: readonly ArrayLike[] | NdArray, mode?: BoundsMode): NdArray => {
    if (choices instanceof NdArray && choices.ndim === 1 && choices.length > FEW_CHOICES)
      return take(choices, within(asIndices(a, "a"), choices.length, mode));
    const options = asArrays(choices, "choices");
    const numbers = within(asIndices(a, "a"), options.length, mode);
    if (options.length > FEW_CHOICES && options.every((option) => option.ndim === 0))
      return take(asArray(choices), numbers);
    const last = options[options.length - 1];
    return select(
      options.map((_, i) => equal(numbers, index(i))),
      options,
      last,
    );
  },
);
