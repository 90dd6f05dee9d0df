// Reductions that ignore NaN.

import { define } from "../../api/define.js";
import type { Axes } from "../../api/signature-types.js";
import { areOrdinary } from "../../core/bind.js";
import { asArray } from "../../core/convert.js";
import type { Reduction } from "../../core/device.js";
import { type DType, isInexact } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { type ArrayLike, live, NdArray } from "../../core/ndarray.js";
import { holds, onlyItem } from "../../core/read.js";
import { DROP_NAN, isFew, reduce, reduceFew } from "../../core/reduce.js";
import { WHERE } from "../../core/signature.js";
import { flag, isGiven } from "../../core/values.js";
import { sqrt } from "../elementwise/arithmetic.js";
import { equal, isnan, logicalAnd, logicalNot } from "../elementwise/logic.js";
import { asFloats, inDType, withoutNan } from "../parameters/floats.js";
import { BY_AXIS, EXTREME, type Initial, MEAN, SPREAD, TOTAL } from "./parameters.js";
import { argmax, argmin, cumprod, cumsum, max, min, prod, sum } from "./reductions.js";
import { initialAs, maskFor, meanWhere, parseDdof, varianceWhere } from "./subsets.js";

/**
 * The fast path for reducing all of a small array, whose kernel skips NaN itself. Returns `undefined` if it does not
 * apply, or if `other`, a parameter that it does not support, is given.
 */
function few(
  reduction: Reduction,
  a: unknown,
  axis: unknown,
  other: unknown,
  keepdims: unknown,
  ddof = 0,
): NdArray | undefined {
  const suits = a instanceof NdArray && !isGiven(other) && isFew(live(a), axis, flag(keepdims, "keepdims"));
  return suits ? reduceFew(reduction, a, DROP_NAN, ddof) : undefined;
}

function total(reduction: "sum" | "prod", plain: typeof sum, neutral: number) {
  return define(
    `nan${reduction}`,
    TOTAL,
    (a: ArrayLike, axis?: Axes, dtype?: DType | null, keepdims?: boolean, initial?: Initial, where?: ArrayLike) =>
      few(reduction, a, axis, dtype ?? initial ?? where, keepdims) ??
      plain(withoutNan(asArray(a), neutral), axis, dtype, keepdims, initial, where),
    BY_AXIS,
  );
}

function running(name: string, plain: typeof cumsum, neutral: number) {
  return define(name, ["a", "axis?", "dtype?", "*out"], (a: ArrayLike, axis?: number | null, dtype?: DType | null) =>
    plain(withoutNan(asArray(a), neutral), axis, dtype),
  );
}

/** The sum, with NaN as 0. */
export const nansum = total("sum", sum, 0);
/** The product, with NaN as 1. */
export const nanprod = total("prod", prod, 1);
/** The running sum, with NaN as 0. */
export const nancumsum = running("nancumsum", cumsum, 0);
/** The running product, with NaN as 1. */
export const nancumprod = running("nancumprod", cumprod, 1);

/** The elements that are not NaN, among those that `where` picks. */
function numbersIn(values: NdArray, where: unknown): NdArray {
  const numbers = equal(values, values);
  return isGiven(where) ? logicalAnd(numbers, maskFor(values, where)) : numbers;
}

/** The mean of the elements that are not NaN. */
export const nanmean = define(
  "nanmean",
  MEAN,
  (a: ArrayLike, axis?: Axes, dtype?: DType | null, keepdims?: boolean, where?: ArrayLike): NdArray => {
    const keeps = flag(keepdims, "keepdims");
    const mean = (values: NdArray): NdArray => meanWhere(values, numbersIn(values, where), axis, keeps);
    return few("mean", a, axis, dtype ?? where, keeps) ?? inDType(a, dtype, (array) => asFloats(array, mean));
  },
  BY_AXIS,
);

function spread(reduction: "var" | "std", finish: (variance: NdArray) => NdArray) {
  return define(
    `nan${reduction}`,
    SPREAD,
    (
      a: ArrayLike,
      axis?: Axes,
      dtype?: DType | null,
      ddof?: number,
      keepdims?: boolean,
      where?: ArrayLike,
      mean?: ArrayLike,
      correction?: number,
    ) => {
      const [keeps, lost] = [flag(keepdims, "keepdims"), parseDdof(ddof, correction)];
      const variance = (values: NdArray): NdArray =>
        finish(
          varianceWhere(values, numbersIn(values, where), {
            axis,
            keepdims: keeps,
            ddof: lost,
            mean,
            noFreedom: Number.NaN,
          }),
        );
      return (
        few(reduction, a, axis, dtype ?? where ?? mean, keeps, lost) ??
        inDType(a, dtype, (array) => asFloats(array, variance), true)
      );
    },
    BY_AXIS,
  );
}

/** The variance of the elements that are not NaN. */
export const nanvar = spread("var", (variance) => variance);
/** The standard deviation of the elements that are not NaN. */
export const nanstd = spread("std", sqrt);

/** Whether `result` may contain `value`. If not, the caller can skip a second pass that looks for all-NaN lines. */
function mayHold(result: NdArray, value: number): boolean {
  if (!areOrdinary([result])) return true;
  return result.size === 1
    ? typeof onlyItem(result) !== "number" || onlyItem(result) === value
    : (onlyItem(reduce("any", equal(result, value))) as boolean);
}

function extreme(reduction: "max" | "min", plain: typeof max, neutral: number) {
  return define(
    `nan${reduction}`,
    EXTREME,
    (a: ArrayLike, axis?: Axes, keepdims?: boolean, initial?: Initial, where?: ArrayLike) => {
      const [array, keeps] = [asArray(a), flag(keepdims, "keepdims")];
      if (isGiven(initial) || isGiven(where)) {
        if (!isInexact(array.type) || !isGiven(initial)) return plain(array, axis, keeps, initial, where);
        const [start, numbers] = [initialAs(initial, array.type), numbersIn(array, where)];
        const result = plain(array, axis, keeps, withoutNan(start, neutral), numbers);
        return apply(WHERE, reduce("any", numbers, axis, keeps), result, start);
      }
      if (isFew(array, axis, keeps)) return reduceFew(reduction, array, DROP_NAN);
      const result = reduce(reduction, withoutNan(array, neutral), axis, keeps);
      if (!isInexact(array.type) || !mayHold(result, neutral)) return result;
      return apply(WHERE, reduce("all", isnan(array), axis, keeps), Number.NaN, result);
    },
    BY_AXIS,
  );
}

/** The largest element that is not NaN, or NaN if there is none. */
export const nanmax = extreme("max", max, Number.NEGATIVE_INFINITY);
/** The smallest element that is not NaN, or NaN if there is none. */
export const nanmin = extreme("min", min, Number.POSITIVE_INFINITY);

function position(name: string, plain: typeof argmax, neutral: number) {
  return define(name, ["a", "axis?", "keepdims?", "*out"], (a: ArrayLike, axis?: number | null, keepdims?: boolean) => {
    const array = asArray(a);
    const result = plain(withoutNan(array, neutral), axis, keepdims);
    if (isInexact(array.type) && mayHold(result, 0) && !holds(logicalNot(reduce("all", isnan(array), axis)))) {
      throw new RangeError("every element along the axis is NaN");
    }
    return result;
  });
}

/** The index of the first largest element that is not NaN. */
export const nanargmax = position("nanargmax", argmax, Number.NEGATIVE_INFINITY);
/** The index of the first smallest element that is not NaN. */
export const nanargmin = position("nanargmin", argmin, Number.POSITIVE_INFINITY);
