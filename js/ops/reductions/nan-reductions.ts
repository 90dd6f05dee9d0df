// Reductions that pass over NaN.

import { define } from "../../api/define.js";
import type { Axes } from "../../api/signature-types.js";
import { areOrdinary } from "../../core/bind.js";
import { asArray } from "../../core/convert.js";
import type { Reduction } from "../../core/device.js";
import { type DType, isInexact, realType } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { axisBits } from "../../core/layout.js";
import { type ArrayLike, live, NdArray } from "../../core/ndarray.js";
import { holds, onlyItem } from "../../core/read.js";
import { DROP_NAN, isFew, reduce, reduceFew } from "../../core/reduce.js";
import { WHERE } from "../../core/signature.js";
import { convert } from "../../core/step.js";
import { flag, real } from "../../core/values.js";
import { view } from "../../core/views.js";
import { divide, sqrt, subtract } from "../elementwise/arithmetic.js";
import { equal, greater, isnan, logicalNot } from "../elementwise/logic.js";
import { asFloats, inDType, withoutNan } from "../parameters/floats.js";
import { argmax, argmin, cumprod, cumsum, prod, sum } from "./reductions.js";
import { varianceOf } from "./variance.js";

/** The short way, which passes over NaN by itself, where there is one. */
function few(
  reduction: Reduction,
  a: unknown,
  axis: unknown,
  dtype: unknown,
  keepdims: unknown,
  ddof = 0,
): NdArray | undefined {
  const suits = a instanceof NdArray && (dtype ?? null) === null && isFew(live(a), axis, flag(keepdims, "keepdims"));
  return suits ? reduceFew(reduction, a, DROP_NAN, ddof) : undefined;
}

const TOTAL = ["a", "axis?", "dtype?", "keepdims?", "*out"] as const;

function total(reduction: "sum" | "prod", plain: typeof sum, neutral: number) {
  return define(
    `nan${reduction}`,
    TOTAL,
    (a: ArrayLike, axis?: Axes, dtype?: DType | null, keepdims?: boolean) =>
      few(reduction, a, axis, dtype, keepdims) ?? plain(withoutNan(asArray(a), neutral), axis, dtype, keepdims),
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

function countNumbers(values: NdArray, axis: unknown, keepdims: boolean): NdArray {
  return convert(reduce("sum", equal(values, values), axis, keepdims), realType(values.type));
}

/** The mean of the elements that are not NaN. */
export const nanmean = define(
  "nanmean",
  TOTAL,
  (a: ArrayLike, axis?: Axes, dtype?: DType | null, keepdims?: boolean) => {
    const keeps = flag(keepdims, "keepdims");
    const mean = (values: NdArray): NdArray =>
      divide(reduce("sum", withoutNan(values, 0), axis, keeps), countNumbers(values, axis, keeps));
    return few("mean", a, axis, dtype, keeps) ?? inDType(a, dtype, (array) => asFloats(array, mean));
  },
);

function spread(reduction: "var" | "std", finish: (variance: NdArray) => NdArray) {
  return define(
    `nan${reduction}`,
    ["a", "axis?", "dtype?", "ddof?", "keepdims?", "*out"],
    (a: ArrayLike, axis?: Axes, dtype?: DType | null, ddof?: number, keepdims?: boolean) => {
      const [keeps, lost] = [flag(keepdims, "keepdims"), real(ddof ?? 0, "ddof")];
      const variance = (values: NdArray): NdArray => {
        const count = countNumbers(values, axis, true);
        const shape = values.layout.reduced(axisBits(axis, values.ndim), keeps);
        const freedom = view(lost === 0 ? count : subtract(count, lost), shape);
        return finish(
          varianceOf(values, {
            sum: (terms, broadcasts) => reduce("sum", terms, axis, broadcasts || keeps),
            counted: (terms) => apply(WHERE, isnan(values), 0, terms),
            count,
            freedom: lost === 0 ? freedom : apply(WHERE, greater(freedom, 0), freedom, Number.NaN),
          }),
        );
      };
      return (
        few(reduction, a, axis, dtype, keeps, lost) ?? inDType(a, dtype, (array) => asFloats(array, variance), true)
      );
    },
  );
}

/** The variance of the elements that are not NaN. */
export const nanvar = spread("var", (variance) => variance);
/** The standard deviation of the elements that are not NaN. */
export const nanstd = spread("std", sqrt);

/** Spares a second pass over the array where the result shows that it is not needed. */
function mayHold(result: NdArray, value: number): boolean {
  if (!areOrdinary([result])) return true;
  return result.size === 1
    ? typeof onlyItem(result) !== "number" || onlyItem(result) === value
    : (onlyItem(reduce("any", equal(result, value))) as boolean);
}

function extreme(name: string, reduction: "max" | "min", neutral: number) {
  return define(name, ["a", "axis?", "keepdims?", "*out"], (a: ArrayLike, axis?: Axes, keepdims?: boolean) => {
    const [array, keeps] = [asArray(a), flag(keepdims, "keepdims")];
    if (isFew(array, axis, keeps)) return reduceFew(reduction, array, DROP_NAN);
    const result = reduce(reduction, withoutNan(array, neutral), axis, keeps);
    if (!isInexact(array.type) || !mayHold(result, neutral)) return result;
    return apply(WHERE, reduce("all", isnan(array), axis, keeps), Number.NaN, result);
  });
}

/** The largest element that is not NaN, or NaN if there is none. */
export const nanmax = extreme("nanmax", "max", Number.NEGATIVE_INFINITY);
/** The smallest element that is not NaN, or NaN if there is none. */
export const nanmin = extreme("nanmin", "min", Number.POSITIVE_INFINITY);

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
