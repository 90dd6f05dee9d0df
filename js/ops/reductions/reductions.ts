// Reductions and scans.

import { define } from "../../api/define.js";
import type { Accepted, Axes } from "../../api/signature-types.js";
import type { Binary } from "../../api/ufunc.js";
import { join } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import type { Reduction } from "../../core/device.js";
import type { DType } from "../../core/dtype.js";
import { itemSize } from "../../core/dtype.js";
import { axisBits, Layout, parseAxis, replaced, showShape } from "../../core/layout.js";
import { type ArrayLike, holdsNumbers, NdArray, takenFrom } from "../../core/ndarray.js";
import { withoutWrapping } from "../../core/numbers.js";
import { onlyItem } from "../../core/read.js";
import { reduce, reductionType, scan } from "../../core/reduce.js";
import { filled, filledBeside } from "../../core/step.js";
import { checkHasValues } from "../../core/tracing.js";
import { flag, isGiven } from "../../core/values.js";
import { asType, raveled, retyped } from "../../core/views.js";
import { add, maximum, minimum, multiply, sqrt } from "../elementwise/arithmetic.js";
import { asFloats, inDType } from "../parameters/floats.js";
import { BY_AXIS, EXTREME, type Initial, MEAN, SPREAD, TOTAL } from "./parameters.js";
import { initialAs, maskFor, meanWhere, only, parseDdof, varianceWhere } from "./subsets.js";

/** Totals are 64 bits wide, so only a product, or a sum of 64-bit integers, can wrap. The GPU does its own checks. */
function totalOf(name: Reduction, array: NdArray, total: (terms: NdArray) => NdArray): NdArray {
  const mayWrap = holdsNumbers(array) && array.device === "cpu" && (name === "prod" || itemSize(array.type) === 8);
  if (!mayWrap) return total(array);
  return withoutWrapping([array], reductionType(name, array.type), (type) => total(asType(array, type)));
}

function total(name: "sum" | "prod", combine: Binary, neutral: number) {
  return define(
    name,
    TOTAL,
    (a: ArrayLike, axis?: Axes, dtype?: DType | null, keepdims?: boolean, initial?: Initial, where?: ArrayLike) =>
      inDType(a, dtype, (array) => {
        const keeps = flag(keepdims, "keepdims");
        const result = totalOf(name, only(array, where, neutral), (terms) => reduce(name, terms, axis, keeps));
        return isGiven(initial) ? combine(initialAs(initial, result.type), result) : result;
      }),
    BY_AXIS,
  );
}

function spread(name: "var" | "std") {
  return define(
    name,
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
      if (!isGiven(where) && !isGiven(mean))
        return inDType(a, dtype, (array) => reduce(name, array, axis, keeps, lost), true);
      const ofSubset = (values: NdArray): NdArray => {
        const result = varianceWhere(values, maskFor(values, where), {
          axis,
          keepdims: keeps,
          ddof: lost,
          mean,
          noFreedom: 0,
        });
        return name === "std" ? sqrt(result) : result;
      };
      return inDType(a, dtype, (array) => asFloats(array, ofSubset), true);
    },
    BY_AXIS,
  );
}

function extreme(name: "max" | "min", pairwise: Binary) {
  const reword = (message: string, [, second]: readonly unknown[]): string =>
    second instanceof NdArray && /axis/.test(message)
      ? `${message}; to compare two arrays, use ${pairwise.name}`
      : message;
  return define(
    name,
    EXTREME,
    (a: ArrayLike, axis?: Axes, keepdims?: boolean, initial?: Initial, where?: ArrayLike) => {
      const [array, keeps] = [asArray(a), flag(keepdims, "keepdims")];
      if (!isGiven(initial)) {
        if (isGiven(where) && where !== true)
          throw new RangeError("where needs an initial value, for when it leaves out every element");
        return reduce(name, array, axis, keeps);
      }
      const start = initialAs(initial, array.type);
      if (array.size === 0) return filled(array.layout.reduced(axisBits(axis, array.ndim), keeps), start, array.type);
      return takenFrom(
        array,
        retyped(pairwise(reduce(name, only(array, where, start), axis, keeps), start), array.type),
      );
    },
    { ...BY_AXIS, reword },
  );
}

function position(name: Reduction) {
  return define(
    name,
    ["a", "axis?", "keepdims?", "*out"],
    (a: ArrayLike, axis?: number | null, keepdims?: boolean) => {
      const array = asArray(a);
      const one = axis === undefined || axis === null ? null : parseAxis(axis, array.ndim);
      return reduce(name, array, one, flag(keepdims, "keepdims"));
    },
    BY_AXIS,
  );
}

/** What `any` and `all` take by name. */
export interface TruthOptions {
  axis?: Accepted<Axes>;
  keepdims?: boolean;
  where?: ArrayLike;
  out?: NdArray;
}

export interface Truth {
  (a: ArrayLike, axis?: null): boolean;
  (a: ArrayLike, axis: Accepted<number | readonly number[]>, keepdims?: boolean | TruthOptions): NdArray;
  (a: ArrayLike, options: TruthOptions): NdArray;
}

function truth(name: Reduction): Truth {
  return define(
    name,
    ["a", "axis?", "keepdims?", "*where", "*out"],
    (a: ArrayLike, axis?: Axes, keepdims?: boolean, where?: ArrayLike, out?: NdArray) => {
      const result = reduce(name, only(asArray(a), where, name === "all" ? 1 : 0), axis, flag(keepdims, "keepdims"));
      if ((axis ?? out ?? null) !== null || keepdims) return result;
      checkHasValues(result.buffer);
      return onlyItem(result);
    },
  ) as unknown as Truth;
}

function running(name: string, reduction: "sum" | "prod") {
  return define(name, ["a", "axis?", "dtype?", "*out"], (a: ArrayLike, axis?: number | null, dtype?: DType | null) =>
    inDType(a, dtype, (array) => {
      const source = array.ndim === 0 || ((axis ?? null) === null && array.ndim > 1) ? raveled(array) : array;
      return totalOf(reduction, source, (terms) => scan(reduction, terms, parseAxis(axis ?? 0, source.ndim)));
    }),
  );
}

/** The sum over `axis`, or of everything. Floats are summed pairwise, and integers in 64 bits. */
export const sum = total("sum", add, 0);
/** The product over `axis`, or of everything. Integers multiply in 64 bits. */
export const prod = total("prod", multiply, 1);
/** The arithmetic mean over `axis`, or of everything. */
export const mean = define(
  "mean",
  MEAN,
  (a: ArrayLike, axis?: Axes, dtype?: DType | null, keepdims?: boolean, where?: ArrayLike) =>
    inDType(a, dtype, (array) => {
      const keeps = flag(keepdims, "keepdims");
      if (!isGiven(where)) return reduce("mean", array, axis, keeps);
      return asFloats(array, (values) => meanWhere(values, maskFor(values, where), axis, keeps));
    }),
  BY_AXIS,
);
/** The variance: the sum of squared deviations, divided by the count minus `ddof`. */
const variance = spread("var");

export { variance as var };
/** The standard deviation: the square root of `var`. */
export const std = spread("std");
/** The largest element over `axis`. It is NaN if any element is. */
export const max = extreme("max", maximum);
/** The smallest element over `axis`. It is NaN if any element is. */
export const min = extreme("min", minimum);
/** The same as `max`. */
export const amax = max;
/** The same as `min`. */
export const amin = min;
/** The index of the first largest element or NaN along `axis`, or in the flattened array. */
export const argmax = position("argmax");
/** The index of the first smallest element or NaN along `axis`, or in the flattened array. */
export const argmin = position("argmin");
/** Whether any element is nonzero: a `boolean`, unless `axis` or `keepdims` is given. */
export const any = truth("any");
/** Whether every element is nonzero: a `boolean`, unless `axis` or `keepdims` is given. */
export const all = truth("all");
/** The running sum along `axis`, or of the flattened array. */
export const cumsum = running("cumsum", "sum");
/** The running product along `axis`, or of the flattened array. */
export const cumprod = running("cumprod", "prod");

function cumulative(name: string, plain: typeof cumsum, start: number) {
  return define(
    name,
    ["x", "*axis", "*dtype", "*includeInitial", "*out"],
    (x: ArrayLike, axis?: number | null, dtype?: DType | null, includeInitial?: boolean) => {
      const array = asArray(x);
      if (array.ndim > 1 && (axis ?? null) === null)
        throw new RangeError(`shape ${showShape(array.shape)} needs an axis`);
      const result = plain(array, axis, dtype);
      if (!flag(includeInitial, "includeInitial")) return result;
      const along = parseAxis(axis ?? 0, result.ndim);
      return join(
        [filledBeside(result, Layout.of(replaced(result.shape, along, 1)), start, result.type), result],
        along,
      );
    },
  );
}

/** `cumsum`, starting from 0 if `includeInitial`. More than one dimension needs an `axis`. */
export const cumulativeSum = cumulative("cumulativeSum", cumsum, 0);
/** `cumprod`, starting from 1 if `includeInitial`. More than one dimension needs an `axis`. */
export const cumulativeProd = cumulative("cumulativeProd", cumprod, 1);
