// Reductions, and the functions that run along one dimension.

import type { Axes } from "../../api/signature-types.js";
import { type DType, isInexact, isInteger, parseDType, strong, UINT8, UINT64 } from "../../core/dtype.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { reduce } from "../../core/reduce.js";
import { convert } from "../../core/step.js";
import { choice, describe, flag, isNothing, real } from "../../core/values.js";
import { asType } from "../../core/views.js";
import * as np from "../../numlane.js";
import { ofVectors } from "../../ops/statistics/vector-norms.js";
import { asLines, axesOf, type Dims, dimOf, shapedAs } from "../dims.js";
import { operation } from "../operation.js";
import { asLong } from "../promotion.js";

/** What a reduction takes by name. */
export interface ReduceOptions {
  dim?: Dims;
  keepdim?: boolean;
}

const BY_DIM = { numbers: "parameter" } as const;

type Reduce = (array: NdArray, axis: Dims | undefined, keepdims: boolean) => NdArray;

function reducer(name: string, body: Reduce) {
  const run = (array: NdArray, dim?: Dims, keepdim?: boolean): NdArray =>
    body(array, axesOf(array, dim), flag(keepdim, "keepdim"));
  return operation(name, ["dim?", "keepdim?"], run, BY_DIM);
}

/** With no `dtype`, a total of integers is `int64`. */
function widened(array: NdArray, dtype: DType | null | undefined, total: NdArray): NdArray {
  return isNothing(dtype) && isInteger(total.type) && strong(array.type) !== UINT64 ? asLong(total) : total;
}

function totaller(
  name: string,
  fn: (a: NdArray, axis: Axes | undefined, dtype: DType | null | undefined, keepdims: boolean) => NdArray,
) {
  const run = (array: NdArray, dim?: Dims, keepdim?: boolean, dtype?: DType | null): NdArray =>
    widened(array, dtype, fn(array, axesOf(array, dim), dtype, flag(keepdim, "keepdim")));
  return operation(name, ["dim?", "keepdim?", "*dtype"], run, BY_DIM);
}

/** The sum over `dim`, or of everything. */
export const sum = totaller("sum", np.sum);
/** The product over `dim`, or of everything. */
export const prod = totaller("prod", np.prod);
/** The mean over `dim`, or of everything. */
export const mean = totaller("mean", np.mean);
/** The sum of the elements that are not NaN. */
export const nansum = totaller("nansum", np.nansum);
/** The mean of the elements that are not NaN. */
export const nanmean = totaller("nanmean", np.nanmean);

/** The largest element over `dim`, or of everything. Ties share the gradient. */
export const amax = reducer("amax", np.max);
/** The smallest element over `dim`, or of everything. Ties share the gradient. */
export const amin = reducer("amin", np.min);
/** The index of the largest element along `dim`, or in the flattened tensor. */
export const argmax = reducer("argmax", (array, axis, keepdims) => asLong(np.argmax(array, axis as number, keepdims)));
/** The index of the smallest element along `dim`, or in the flattened tensor. */
export const argmin = reducer("argmin", (array, axis, keepdims) => asLong(np.argmin(array, axis as number, keepdims)));
/** `log(sum(exp(input)))` over `dim`, without overflow. */
export const logsumexp = reducer("logsumexp", np.logsumexp);

/** The number of nonzero elements over `dim`, or of everything. */
export const countNonzero = operation("countNonzero", ["dim?"], (array, dim?: Dims) =>
  asLong(np.countNonzero(array, axesOf(array, dim))),
);

function truth(name: "all" | "any") {
  return operation(name, ["dim?", "keepdim?"], (array, dim?: Dims, keepdim?: boolean) => {
    // For `all` and `any`, unlike `sum`, an empty list reduces no dimension.
    const axis = array.ndim === 0 ? axesOf(array, dim) : dim;
    const result = reduce(name, array, axis, flag(keepdim, "keepdim"));
    return array.type === UINT8 ? convert(result, UINT8) : result;
  });
}

/** Whether every element is nonzero, over `dim` or everything. It is a tensor, so test its `item()`. */
export const all = truth("all");
/** Whether any element is nonzero, over `dim` or everything. It is a tensor, so test its `item()`. */
export const any = truth("any");

function spread(name: string, fn: typeof np.std) {
  const run = (array: NdArray, dim?: Dims | boolean, unbiased?: boolean, keepdim?: boolean, correction?: number) => {
    // PyTorch also has the form `var(unbiased)`, which reduces all dimensions.
    const [dims, isUnbiased] = typeof dim === "boolean" ? [null, dim] : [dim, unbiased];
    if (isUnbiased !== undefined && correction !== undefined)
      throw new TypeError("give unbiased or correction, not both");
    const ddof = correction === undefined ? Number(flag(isUnbiased, "unbiased", true)) : real(correction, "correction");
    return fn(array, axesOf(array, dims), null, ddof, flag(keepdim, "keepdim"));
  };
  return operation(name, ["dim?", "unbiased?", "keepdim?", "*correction"], run, BY_DIM);
}

/** The variance: the sum of squared deviations, divided by the count less `correction`, which is 1 by default. */
const variance = spread("var", np.var);

export { variance as var };
/** The standard deviation: the square root of `var`. */
export const std = spread("std", np.std);

const inDType = (array: NdArray, dtype: unknown): NdArray =>
  isNothing(dtype) ? array : convert(array, parseDType(dtype));

/** The `p`-norm, 2 by default, of the elements over `dim` or of everything, taken as a vector. */
export const norm = operation(
  "norm",
  ["p?", "dim?", "keepdim?", "*dtype"],
  (array, p?: number | "fro" | null, dim?: Dims, keepdim?: boolean, dtype?: DType | null) => {
    if (typeof p === "string" && p !== "fro")
      throw new RangeError(`p must be a number or "fro", not ${describe(p)}; np.linalg.norm has the norms of matrices`);
    const order = p === "fro" ? 2 : real(p ?? 2, "p");
    return ofVectors(inDType(array, dtype), order, axesOf(array, dim), flag(keepdim, "keepdim"));
  },
);

const INTERPOLATIONS = ["linear", "lower", "higher", "midpoint", "nearest"] as const;

/** The quantiles `q`, from 0 to 1, along `dim` or of everything. Several come as a new first dimension. */
export const quantile = operation(
  "quantile",
  ["q", "dim?", "keepdim?", "*interpolation"],
  (array, q: ArrayLike, dim?: number | null, keepdim?: boolean, interpolation?: (typeof INTERPOLATIONS)[number]) => {
    const method = INTERPOLATIONS[choice(interpolation, "interpolation", INTERPOLATIONS)];
    const result = np.quantile(array, q, axesOf(array, dim), method, flag(keepdim, "keepdim"));
    return isInexact(array.type) ? asType(result, array.type) : result;
  },
);

function scanner(name: string, fn: typeof np.cumsum) {
  const run = (array: NdArray, dim: number, dtype?: DType | null): NdArray =>
    shapedAs(array, widened(array, dtype, fn(asLines(array), dimOf(array, dim), dtype)));
  return operation(name, ["dim", "*dtype"], run, BY_DIM);
}

/** The running sum along `dim`. */
export const cumsum = scanner("cumsum", np.cumsum);
/** The running product along `dim`. */
export const cumprod = scanner("cumprod", np.cumprod);

/** The differences between neighbours along `dim`, the last by default, taken `n` times. */
export const diff = operation(
  "diff",
  ["n?", "dim?", "prepend?", "append?"],
  (array, n?: number, dim?: number, prepend?: ArrayLike, append?: ArrayLike) => np.diff(array, n, dim, prepend, append),
);

function normalizer(name: string, fn: typeof np.nn.softmax) {
  return operation(name, ["dim", "dtype?"], (array, dim: number, dtype?: DType | null) =>
    fn(inDType(array, dtype), axesOf(array, dimOf(array, dim))),
  );
}

/** `exp`, scaled to sum to 1 along `dim`. */
export const softmax = normalizer("softmax", np.nn.softmax);
/** The logarithm of `softmax`. */
export const logSoftmax = normalizer("logSoftmax", np.nn.logSoftmax);
