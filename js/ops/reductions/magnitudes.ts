// The p-norms of vectors. They are correct whenever the result is in range, even if the powers overflow or underflow.

import { direction, where } from "../../autodiff/limits.js";
import type { Rule } from "../../autodiff/rule.js";
import { FLOAT32, strong } from "../../core/dtype.js";
import { axisBits } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { borrow, holds } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { filledBeside } from "../../core/step.js";
import { withRule } from "../../core/tape.js";
import { isTraced } from "../../core/tracing.js";
import { reshaped } from "../../core/views.js";
import { absolute, divide, multiply, power, sign, sqrt } from "../elementwise/arithmetic.js";
import { equal, greaterEqual, isfinite, isinf, less, logicalAnd, logicalOr, notEqual } from "../elementwise/logic.js";
import { squaredMagnitude } from "../parameters/floats.js";
import { extremes } from "../parameters/indices.js";

/** A scale that brings any squares into range. A sum of powers below its reciprocal may have underflowed. */
export const RESCALING = { float32: 2 ** 100, float64: 2 ** 600 };
const rescalingOf = ({ type }: NdArray): number => RESCALING[strong(type) === FLOAT32 ? "float32" : "float64"];

/** Up to this many sums, a JavaScript loop checks them faster than `min` and `max` do. */
const QUICK_TO_READ = 512;

/**
 * Whether no sum of powers has overflowed or underflowed. Always false on the GPU, which cannot be read synchronously.
 */
function areInRange(sums: NdArray): boolean {
  if (sums.device === "gpu") return false;
  const least = 1 / rescalingOf(sums);
  const isInRange = (sum: number): boolean => sum >= least && sum < Number.POSITIVE_INFINITY;
  if (isTraced(sums.buffer)) return holds(logicalAnd(greaterEqual(sums, least), isfinite(sums)));
  if (sums.size > QUICK_TO_READ) return extremes(sums).every(isInRange);
  const values = borrow(sums) as Float64Array;
  for (let i = 0; i < values.length; i++) if (!isInRange(values[i])) return false;
  return true;
}

/** Restores the reduced axes with length 1, as `keepdims` would. */
function spread(result: NdArray, values: NdArray, axis: unknown): NdArray {
  return reshaped(result, values.layout.reduced(axisBits(axis, values.ndim), true).shape);
}

function euclidean(values: NdArray, axis: unknown, keepdims: boolean): NdArray {
  const sums = reduce("sum", squaredMagnitude(values), axis, keepdims);
  if (areInRange(sums)) return sqrt(sums);
  const large = rescalingOf(sums);
  const ones = filledBeside(sums, sums.layout, 1, sums.type);
  const scales = where(isinf(sums), 1 / large, where(less(sums, 1 / large), large, ones));
  // Magnitudes are scaled, since a complex product would turn an infinite part into NaN.
  const scaled = multiply(absolute(values), spread(scales, values, axis));
  return divide(sqrt(reduce("sum", squaredMagnitude(scaled), axis, keepdims)), scales);
}

function general(values: NdArray, order: number, axis: unknown, keepdims: boolean): NdArray {
  const sizes = absolute(values);
  const sums = reduce("sum", power(sizes, order), axis, keepdims);
  if (values.size === 0 || areInRange(sums)) return power(sums, 1 / order);
  const leading = reduce(order > 0 ? "max" : "min", sizes, axis, keepdims);
  const units = where(logicalAnd(isfinite(leading), notEqual(leading, 0)), leading, 1);
  const ratios = divide(sizes, spread(units, values, axis));
  return multiply(power(reduce("sum", power(ratios, order), axis, keepdims), 1 / order), units);
}

/** As in PyTorch, the slope is 0 where the norm is 0, and at an element that is 0. */
function ruleOf(order: number, axis: unknown): Rule {
  return (g, { values }) => {
    const [x, y] = values as NdArray[];
    const ratios = direction(x, spread(y, x, axis));
    if (order === 2) return multiply(spread(g, x, axis), ratios);
    const isFlat = logicalOr(equal(x, 0), equal(spread(y, x, axis), 0));
    // An infinite element of a finite norm, which a negative order allows, has an infinite ratio.
    const sizes = where(logicalAnd(isinf(x), isfinite(spread(y, x, axis))), Number.POSITIVE_INFINITY, absolute(ratios));
    const slopes = multiply(sign(x), power(where(isFlat, 1, sizes), order - 1));
    return multiply(spread(g, x, axis), where(isFlat, 0, slopes));
  };
}

/** The norm of floats along `axis`, for a finite `order` other than 0. */
export function magnitude(values: NdArray, order: number, axis: unknown, keepdims: boolean): NdArray {
  const run = (): NdArray => (order === 2 ? euclidean(values, axis, keepdims) : general(values, order, axis, keepdims));
  return values.node ? withRule(ruleOf(order, axis), [values], run) : run();
}
