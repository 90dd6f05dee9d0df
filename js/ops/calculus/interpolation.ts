// Linear interpolation.

import { define } from "../../api/define.js";
import { join } from "../../core/assemble.js";
import { areOrdinary } from "../../core/bind.js";
import { asArray } from "../../core/convert.js";
import {
  COMPLEX128,
  FLOAT64,
  INT32,
  isComplex,
  isInexact,
  realType,
  strong,
  type Type,
  WEAK,
} from "../../core/dtype.js";
import { callKernel } from "../../core/kernel-call.js";
import { showShape } from "../../core/layout.js";
import { type ArrayLike, NdArray } from "../../core/ndarray.js";
import { contiguous, convert } from "../../core/step.js";
import { anyTracked, traced } from "../../core/tape.js";
import { type Complex, real } from "../../core/values.js";
import { asType, complexPart, raveled, requireDimensions, retyped, sliced } from "../../core/views.js";
import { wasm } from "../../runtime/wasm.js";
import { add, clip, divideNoNan, maximum, mod, multiply, subtract } from "../elementwise/arithmetic.js";
import { fromParts } from "../elementwise/complex-parts.js";
import { equal, greater, greaterEqual, less, logicalOr } from "../elementwise/logic.js";
import { ceil, floor } from "../elementwise/rounding.js";
import { take, takeAlongAxis, where } from "../indexing/selection.js";
import { requireReal } from "../parameters/floats.js";
import { counting, index } from "../parameters/indices.js";
import { isWorthSampling, searchsorted } from "../sorting/searching.js";
import { argsort, sort } from "../sorting/sorting.js";

/** The elements at fractional `places` along the last axis, interpolated linearly. A NaN place gives NaN. */
export function valuesAt(values: NdArray, places: NdArray): NdArray {
  const [below, above] = [floor, ceil].map((round) => takeAlongAxis(values, convert(round(places), INT32)));
  if (!isInexact(values.type)) return below;
  const weight = asType(subtract(places, floor(places)), realType(values.type));
  return where(equal(weight, 0), below, add(multiply(below, subtract(1, weight)), multiply(above, weight)));
}

/** Avoids copying a long `xp` and `fp` for the kernel, by keeping only their ends and the neighbours of each `x`. */
function pointsNear(x: NdArray, xp: NdArray, fp: NdArray): NdArray[] {
  const isReady = (points: NdArray): boolean => points.layout.isContiguous && strong(points.type) === FLOAT64;
  if ((isReady(xp) && isReady(fp)) || !isWorthSampling(xp, x)) return [xp, fp];
  const above = raveled(searchsorted(xp, convert(x, FLOAT64), "right"));
  const wanted = join([counting(2, 0, xp.size - 1), subtract(above, index(1)), above], 0);
  const positions = sort(clip(wanted, index(0), index(xp.size - 1)));
  return [take(xp, positions), take(fp, positions)];
}

function lines(x: NdArray, xp: NdArray, fp: NdArray, type: Type, left?: number, right?: number): NdArray {
  const kernel = (at: number, from: number, values: number, out: number): number =>
    wasm.interpolate(at, from, values, out, x.size, xp.size, left, right);
  return callKernel(
    "interp",
    [contiguous(x, FLOAT64), contiguous(xp, FLOAT64), contiguous(fp, FLOAT64)],
    [[x.layout.contiguous, type]],
    kernel,
  )[0];
}

/**
 * Interpolation built from differentiable operations, used only for its gradient. At a point of `xp` the slope is that
 * of the segment to its right, or at the last point to its left.
 */
function segments(x: NdArray, xp: NdArray, fp: NdArray): NdArray {
  const above = clip(searchsorted(xp, x, "right"), index(1), index(xp.size - 1));
  const ends = [maximum(subtract(above, index(1)), index(0)), above];
  const [[from, to], [first, last]] = [xp, fp].map((points) => ends.map((end) => take(points, end)));
  const isFlat = logicalOr(logicalOr(less(x, from), greater(x, to)), equal(from, to));
  const ratio = divideNoNan(where(isFlat, 0, subtract(x, from)), subtract(to, from));
  return add(first, multiply(where(isFlat, greaterEqual(x, to), ratio), subtract(last, first)));
}

/** Linear interpolation that is constant beyond the ends. */
function interpolated(x: NdArray, xp: NdArray, fp: NdArray, type: Type): NdArray {
  if (anyTracked([x, xp, fp])) {
    const composed = segments(convert(x, FLOAT64), convert(xp, FLOAT64), convert(fp, type));
    // The kernel gives the value, so that it is the same to the bit as outside `grad`.
    return traced("positive", [composed], () => interpolated(x, xp, fp, type));
  }
  if (!isComplex(type)) return lines(x, xp, fp, type);
  return fromParts((part) => lines(x, xp, complexPart(fp, part), realType(type)));
}

/** The points wrapped into one period and sorted, with one more at each end from the neighbouring periods. */
function periodic(xp: NdArray, fp: NdArray, period: number): NdArray[] {
  const wrapped = mod(convert(xp, FLOAT64), period);
  const order = argsort(wrapped);
  return [take(wrapped, order), take(fp, order)].map((points, i) => {
    const [last, first] = [points.size - 1, 0].map((at) => sliced(points, 0, at, 1));
    return join(i === 0 ? [subtract(last, period), points, add(first, period)] : [last, points, first], 0);
  });
}

type End = number | Complex | NdArray | null;

/** Linear interpolation at `x`, between the points `xp, fp`. `xp` must be increasing, unless there is a `period`. */
export const interp = define(
  "interp",
  ["x", "xp", "fp", "left?", "right?", "period?"],
  (x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left?: End, right?: End, period?: number | null) => {
    let at = requireReal(asArray(x));
    let [from, values] = [requireDimensions(requireReal(asArray(xp)), 1, 1), requireDimensions(asArray(fp), 1, 1)];
    if (from.size !== values.size || from.size === 0) {
      throw new RangeError(
        `xp and fp must be of one length above 0, not ${showShape(from.shape)} and ${showShape(values.shape)}`,
      );
    }
    const type = (isComplex(values.type) ? COMPLEX128 : FLOAT64) | (at.type & from.type & values.type & WEAK);
    let ends = [left ?? undefined, right ?? undefined];
    if (period !== undefined && period !== null) {
      const length = Math.abs(real(period, "period"));
      if (!(length > 0)) throw new RangeError(`period cannot be ${length}`);
      [at, [from, values], ends] = [mod(convert(at, FLOAT64), length), periodic(from, values, length), []];
    }
    if (
      !isComplex(type) &&
      !anyTracked([at, from, values]) &&
      areOrdinary(ends.filter((end) => end instanceof NdArray))
    ) {
      [from, values] = pointsNear(at, from, values);
      return lines(
        at,
        from,
        values,
        type,
        ...ends.map((end) => (end === undefined ? end : real(end, "left or right"))),
      );
    }
    let result = interpolated(at, from, values, type);
    for (const [i, end] of ends.entries()) {
      if (end !== undefined)
        result = where([less, greater][i](at, take(from, -i)), requireDimensions(asArray(end), 0, 0), result);
    }
    return retyped(result, type);
  },
);
