// The borders that `pad` adds to one axis.

import { join } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import { isInteger } from "../../core/dtype.js";
import { replaced } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { checkFit } from "../../core/signature.js";
import { convert } from "../../core/step.js";
import { broadcast, requireDimensions, sliceAt, sliced } from "../../core/views.js";
import { linspace } from "../creation/ranges.js";
import { add, subtract } from "../elementwise/arithmetic.js";
import { rint, trunc } from "../elementwise/rounding.js";
import { flip } from "../shapes/shape.js";

/** Here and below, `side` is 0 for the start of the axis and 1 for its end. */
function endOf(array: NdArray, axis: number, side: number, length = 1): NdArray {
  return sliced(array, axis, side * (array.layout.shape[axis] - length), length);
}

/** Repeats one slice on each side. */
function withSlices(array: NdArray, axis: number, width: number[], sliceFor: (side: number) => NdArray): NdArray {
  const border = (side: number): NdArray => broadcast(sliceFor(side), replaced(array.layout.shape, axis, width[side]));
  return join([border(0), array, border(1)], axis);
}

export function withEdges(array: NdArray, axis: number, width: number[]): NdArray {
  return withSlices(array, axis, width, (side) => endOf(array, axis, side));
}

export type Statistic = (array: NdArray, options: { axis: number; keepdims: true }) => NdArray;

/** Fills each side with a statistic of the nearest `lengths[side]` elements. */
export function withStatistic(
  array: NdArray,
  axis: number,
  width: number[],
  lengths: number[],
  statistic: Statistic,
): NdArray {
  const whole = array.layout.shape[axis];
  const of = (side: number): NdArray => {
    const value = statistic(endOf(array, axis, side, Math.min(lengths[side], whole)), { axis, keepdims: true });
    return convert(isInteger(array.type) && !isInteger(value.type) ? rint(value) : value, array.type);
  };
  const first = of(0);
  const isShared = Math.min(...lengths) >= whole;
  return withSlices(array, axis, width, (side) => (side === 0 || isShared ? first : of(1)));
}

/** The `linear_ramp` mode: each border goes linearly from the array's edge to that side's end value. */
export function withRamps(array: NdArray, axis: number, width: number[], ends: unknown[]): NdArray {
  const ramp = (side: number): NdArray => {
    const end = requireDimensions(asArray(ends[side]), 0, 0);
    if (end.weak && isInteger(array.type)) checkFit(trunc(end), array.type);
    const edge = sliceAt(endOf(array, axis, side), axis, 0);
    return linspace(end, edge, width[side], { endpoint: false, dtype: array.dtype, axis });
  };
  return join([ramp(0), array, flip(ramp(1), axis)], axis, array.type);
}

/**
 * The modes that copy the array's own elements. A border wider than the array is built in rounds, each copying from the
 * result so far. An odd reflection also reflects the values about the edge value.
 */
export function withRepeats(
  array: NdArray,
  axis: number,
  [before, after]: number[],
  mode: "reflect" | "symmetric" | "wrap",
  isOdd: boolean,
): NdArray {
  if (array.layout.shape[axis] === 1) return withEdges(array, axis, [before, after]);
  const skipped = mode === "reflect" ? 1 : 0;
  const period = array.layout.shape[axis] - skipped;
  let [result, left, right] = [array, before, after];
  while (left > 0 || right > 0) {
    const length = result.layout.shape[axis];
    const usable = Math.floor((length - skipped) / period) * period;
    const [head, tail] = [Math.min(left, usable), Math.min(right, usable)];
    const copies =
      mode === "wrap"
        ? [sliced(result, axis, usable - head, head), sliced(result, axis, length - usable, tail)]
        : [sliced(result, axis, skipped + head - 1, head, -1), sliced(result, axis, length - skipped - 1, tail, -1)];
    const borders = isOdd ? copies.map((values, side) => turnedAbout(endOf(result, axis, side), values)) : copies;
    result = join([borders[0], result, borders[1]], axis);
    left -= head;
    right -= tail;
  }
  return result;
}

const turnedAbout = (edge: NdArray, values: NdArray): NdArray => subtract(add(edge, edge), values);
