// Norms and the condition number.

import { define, type Traits } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { asArray } from "../core/convert.js";
import { parseAxes, range, showShape } from "../core/layout.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import { describe, flag, real } from "../core/values.js";
import { arranged, requireDimensions, sliceAt } from "../core/views.js";
import { divide, multiply } from "../ops/elementwise/arithmetic.js";
import { isnan, logicalAnd, logicalNot } from "../ops/elementwise/logic.js";
import { where } from "../ops/indexing/selection.js";
import { withoutNan } from "../ops/parameters/floats.js";
import { expandDims } from "../ops/shapes/shape.js";
import { euclideanNorm } from "../ops/statistics/statistics.js";
import { extreme, ofVectors } from "../ops/statistics/vector-norms.js";
import { svdvals } from "./decompositions.js";
import { inverse } from "./solving.js";

/** The `p` of a p-norm, which may be infinite. For matrices, also `"fro"` or `"nuc"`. */
export type NormOrder = number | "fro" | "nuc" | null;

const BY_ORDER: Traits = { numbers: "parameter" };

const plainOrder = (ord: unknown): unknown => (ord instanceof NdArray ? real(ord, "ord") : ord);

function ofMatrices(array: NdArray, order: unknown, axes: number[], keepdims: boolean): NdArray {
  const ord = plainOrder(order);
  if (ord === undefined || ord === null || ord === "fro")
    return euclideanNorm(array, array.ndim === 2 ? null : axes, keepdims);
  const size = typeof ord === "number" ? Math.abs(ord) : ord;
  if (size !== 1 && size !== 2 && size !== Number.POSITIVE_INFINITY && size !== "nuc") {
    throw new RangeError(`ord must be ±1, ±2, ±Infinity, "fro" or "nuc" for matrices, not ${describe(ord)}`);
  }
  const stack = arranged(array, [...range(array.ndim).filter((axis) => !axes.includes(axis)), ...axes]);
  const sizes = size === 2 || size === "nuc" ? svdvals(stack) : ofVectors(stack, 1, size === 1 ? -2 : -1, false);
  const result = size === "nuc" ? reduce("sum", sizes, -1) : extreme(sizes, ord as number, -1, false);
  return keepdims ? expandDims(result, axes) : result;
}

/**
 * The norm of vectors along one axis, or of matrices along two. With no `ord` or `axis`, the 2-norm of all the
 * elements.
 */
export const norm = define(
  "norm",
  ["x", "ord?", "axis?", "keepdims?"],
  (x: ArrayLike, ord?: NormOrder, axis?: Axes, keepdims?: boolean) => {
    const [array, keeps] = [asArray(x), flag(keepdims, "keepdims")];
    if ((ord ?? axis ?? null) === null) return euclideanNorm(array, null, keeps);
    const axes = parseAxes(axis, array.ndim);
    if (axes.length === 1) return ofVectors(array, ord, axes[0], keeps);
    if (axes.length === 2) return ofMatrices(array, ord, axes, keeps);
    throw new RangeError(`a norm needs one axis or two, not ${showShape(axes)}; use vectorNorm for more`);
  },
  BY_ORDER,
);

/** The `ord`-norm, 2 by default, of the elements along `axis` or of all, taken as a vector. */
export const vectorNorm = define(
  "vectorNorm",
  ["x", "*axis", "*keepdims", "*ord"],
  (x: ArrayLike, axis?: Axes, keepdims?: boolean, ord?: number) =>
    ofVectors(asArray(x), ord, axis, flag(keepdims, "keepdims")),
  BY_ORDER,
);

/** The norm of each matrix: by default `"fro"`, the root of the sum of squares. */
export const matrixNorm = define(
  "matrixNorm",
  ["x", "*keepdims", "*ord"],
  (x: ArrayLike, keepdims?: boolean, ord?: NormOrder) => {
    const array = requireDimensions(asArray(x), 2);
    return ofMatrices(array, ord, [array.ndim - 2, array.ndim - 1], flag(keepdims, "keepdims"));
  },
  BY_ORDER,
);

/** The condition number in the norm `p`, 2 by default. It is infinite for a singular matrix. */
export const cond = define("cond", ["x", "p?"], (x: ArrayLike, p?: NormOrder) => {
  const array = requireDimensions(asArray(x), 2);
  if (array.shape.slice(-2).includes(0))
    throw new RangeError(`shape ${showShape(array.shape)} has no condition number`);
  const ord = plainOrder(p ?? 2) as NormOrder;
  if (ord === 2 || ord === -2) {
    const s = svdvals(array);
    const [largest, least] = [0, s.shape[s.ndim - 1] - 1].map((place) => sliceAt(s, s.ndim - 1, place));
    return withoutNan(ord === 2 ? divide(largest, least) : divide(least, largest), Number.POSITIVE_INFINITY);
  }
  const ratio = multiply(matrixNorm(array, { ord }), matrixNorm(inverse(array, true), { ord }));
  const isSingular = logicalAnd(isnan(ratio), logicalNot(reduce("any", isnan(array), [-2, -1])));
  return where(isSingular, Number.POSITIVE_INFINITY, ratio);
});
