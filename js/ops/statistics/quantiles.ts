// Medians and other quantiles.

import { define } from "../../api/define.js";
import type { Axes } from "../../api/signature-types.js";
import { stacked } from "../../core/assemble.js";
import { asArray, asArrays } from "../../core/convert.js";
import {
  FLOAT32,
  FLOAT64,
  INT32,
  inexactType,
  isComplex,
  isInteger,
  itemSize,
  strong,
  type Type,
} from "../../core/dtype.js";
import { callKernel } from "../../core/kernel-call.js";
import { sequence } from "../../core/kernels.js";
import { Layout, product } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { takenFrom } from "../../core/ndarray.js";
import { borrow, holds } from "../../core/read.js";
import { reduce, scan } from "../../core/reduce.js";
import { contiguous, convert } from "../../core/step.js";
import { isTracked } from "../../core/tape.js";
import { checkConstant } from "../../core/tracking.js";
import { choice, flag } from "../../core/values.js";
import { broadcast, detached, raveled, reshaped, retyped, sliced, swapped, view } from "../../core/views.js";
import { QUANTILE_METHODS } from "../../generated/tables.js";
import { wasm } from "../../runtime/wasm.js";
import { valuesAt } from "../calculus/interpolation.js";
import { divide, maximum, minimum } from "../elementwise/arithmetic.js";
import { greater, isfinite, isnan, less, logicalAnd, logicalNot, logicalOr } from "../elementwise/logic.js";
import { takeAlongAxis, where } from "../indexing/selection.js";
import { forReducing } from "../parameters/axes.js";
import { requireReal } from "../parameters/floats.js";
import { alignWeights } from "../parameters/weights.js";
import { searchsorted } from "../sorting/searching.js";
import { argsort, sort } from "../sorting/sorting.js";

/** How a quantile between two elements is found. NumPy's `quantile` describes each. */
export type QuantileMethod =
  | "linear"
  | "lower"
  | "higher"
  | "nearest"
  | "midpoint"
  | "inverted_cdf"
  | "averaged_inverted_cdf"
  | "closest_observation"
  | "interpolated_inverted_cdf"
  | "hazen"
  | "weibull"
  | "median_unbiased"
  | "normal_unbiased";

/** The methods before this one in Rust's list return an element without interpolating, so they keep the dtype. */
const LINEAR = 5;

interface Request {
  /** From 0 to 1, as `float64`. */
  levels: NdArray;
  method: number;
  skipsNan: boolean;
}

/** Runs the kernel on `count` rows of `length` elements. The result has `count` values for each level. */
function select(
  array: NdArray,
  count: number,
  length: number,
  { levels, method, skipsNan }: Request,
  layout: Layout,
  type: Type,
): NdArray {
  const working = itemSize(array.type) < 4 || strong(array.type) === FLOAT32 ? FLOAT32 : FLOAT64;
  const kernel = (values: number, qs: number, out: number): number =>
    wasm.quantiles(values, qs, out, working, count, length, levels.size, method, skipsNan);
  const [result] = callKernel(
    "quantile",
    [contiguous(array, working), levels],
    [[layout, strong(type) === FLOAT64 ? type : FLOAT64]],
    kernel,
  );
  return convert(result, type);
}

/**
 * The slow path, for gradients, complex numbers and 64-bit integers. It sorts each row, and takes the quantiles of the
 * ranks to find the positions to read.
 */
function bySorting(rows: NdArray, request: Request, type: Type): NdArray {
  const [sorted, [count, length]] = [sort(rows), rows.shape];
  const ranks = where(isnan(sorted), Number.NaN, sequence(0, 1, length, FLOAT64));
  const places = swapped(select(ranks, count, length, request, Layout.of([request.levels.size, count]), FLOAT64), 0, 1);
  return swapped(valuesAt(convert(sorted, type), places), 0, 1);
}

/** For each level, the first sorted element at which the cumulative share of the weights reaches it. */
function byWeight(rows: NdArray, weights: NdArray, { levels, skipsNan }: Request): NdArray {
  const order = argsort(rows);
  const sorted = takeAlongAxis(rows, order);
  const counted = skipsNan ? where(isnan(sorted), 0, takeAlongAxis(weights, order)) : takeAlongAxis(weights, order);
  const running = scan("sum", convert(counted, FLOAT64), 1);
  const length = rows.shape[1];
  const total = sliced(running, 1, length - 1, 1);
  const usable = logicalAnd(isfinite(total), logicalOr(greater(total, 0), isnan(sliced(sorted, 1, 0, 1))));
  if (!holds(logicalNot(less(weights, 0))) || !holds(usable)) {
    throw new RangeError("weights must be finite, not negative, and not all zero");
  }
  const shares = divide(running, total);
  // Level 0 is raised slightly, so that it skips zero weights. The loop is over rows or levels, whichever are fewer.
  const marks = raveled(maximum(levels, Number.MIN_VALUE));
  const places =
    marks.size > rows.length
      ? asArray(asArrays(shares).map((row) => searchsorted(row, marks)))
      : stacked(
          asArrays(marks).map((mark) => reduce("sum", less(shares, mark), 1)),
          1,
        );
  const picked = takeAlongAxis(sorted, convert(minimum(places, length - 1), INT32));
  const last = sliced(sorted, 1, length - 1, 1);
  return swapped(skipsNan ? picked : where(isnan(last), last, picked), 0, 1);
}

function quantiles(array: NdArray, axis: unknown, keepdims: unknown, request: Request, weights?: NdArray): NdArray {
  const keeps = flag(keepdims, "keepdims");
  const [rows, shape] = forReducing(array, axis, keeps);
  const [count, layout] = [product(shape), Layout.of(request.levels.layout.shape.concat(shape))];
  const length = count === 0 ? 0 : array.size / count;
  const type = request.method < LINEAR && length > 0 ? array.type : inexactType(array.type);
  const isPlain = !weights && !isTracked(array) && !isComplex(type) && !(isInteger(type) && itemSize(type) === 8);
  if (isPlain || length === 0 || layout.size === 0)
    return takenFrom(array, select(rows, count, length, request, layout, type));
  const matrix = (each: NdArray): NdArray => reshaped(each, [count, length]);
  const aligned = weights && forReducing(broadcast(alignWeights(weights, array, axis), array.shape), axis, keeps)[0];
  const result = aligned
    ? byWeight(matrix(rows), matrix(detached(aligned)), request)
    : bySorting(matrix(rows), request, type);
  return retyped(view(raveled(result), layout), type);
}

function byLevel(name: string, top: number, skipsNan: boolean) {
  return define(
    name,
    ["a", "q", "axis?", "method?", "keepdims?", "*weights", "*overwriteInput", "*out"],
    (
      a: ArrayLike,
      q: ArrayLike,
      axis?: Axes,
      method?: QuantileMethod,
      keepdims?: boolean,
      weights?: ArrayLike | null,
      _overwriteInput?: boolean,
    ) => {
      const given = typeof q === "number" ? q : convert(requireReal(asArray(q)), FLOAT64);
      if (typeof given !== "number") checkConstant(given, "q");
      const isOutside = (level: number): boolean => !(level >= 0 && level <= top);
      const outside = (typeof given === "number" ? [given] : (borrow(given) as Float64Array)).find(isOutside);
      if (outside !== undefined) throw new RangeError(`q must be from 0 to ${top}, not ${outside}`);
      const levels = contiguous(
        typeof given === "number" ? asArray(given / top) : top === 1 ? given : divide(given, top),
      );
      const request = { levels, method: choice(method ?? "linear", "method", QUANTILE_METHODS), skipsNan };
      const weighed = weights === undefined || weights === null ? undefined : requireReal(asArray(weights));
      if (weighed && method !== "inverted_cdf") throw new RangeError('weights need method "inverted_cdf"');
      return quantiles(requireReal(asArray(a)), axis, keepdims, request, weighed);
    },
  );
}

function middle(name: string, skipsNan: boolean) {
  return define(
    name,
    ["a", "axis?", "keepdims?", "*overwriteInput", "*out"],
    (a: ArrayLike, axis?: Axes, keepdims?: boolean, _overwriteInput?: boolean) =>
      quantiles(asArray(a), axis, keepdims, { levels: asArray(0.5), method: LINEAR, skipsNan }),
  );
}

/** The values below which the fractions `q` of the elements lie, over `axis` or of everything. */
export const quantile = byLevel("quantile", 1, false);
/** `quantile`, with `q` from 0 to 100. */
export const percentile = byLevel("percentile", 100, false);
/** The middle element over `axis` or of everything, or the mean of the middle two. */
export const median = middle("median", false);
/** `quantile` of the elements that are not NaN. */
export const nanquantile = byLevel("nanquantile", 1, true);
/** `percentile` of the elements that are not NaN. */
export const nanpercentile = byLevel("nanpercentile", 100, true);
/** `median` of the elements that are not NaN. */
export const nanmedian = middle("nanmedian", true);
