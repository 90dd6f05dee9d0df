// The parameters that convolution and pooling share.

import { showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { integers } from "../core/values.js";
import { arranged, requireDimensions } from "../core/views.js";
import type { Slide } from "../core/windows.js";
import { MAX_LENGTH } from "../generated/tables.js";

/** One number for every axis, or one for each. */
export type PerAxis = number | readonly number[];

/** Parses an option as `[rows, columns]`. A 1-D signal is treated as one row, and its value for the rows is `unit`. */
export function perAxis(value: unknown, name: string, dimensions: number, unit: number, least = unit): number[] {
  const given = integers(value ?? unit, name, least);
  if (given.length !== 1 && given.length !== dimensions)
    throw new RangeError(`${name} must be one number${dimensions > 1 ? " or two" : ""}, not ${showShape(given)}`);
  if (given.some((each) => each > MAX_LENGTH)) throw new RangeError(`${name} is over the limit of ${MAX_LENGTH}`);
  return dimensions === 1 ? [unit, given[0]] : [given[0], given[1] ?? given[0]];
}

/** The number of elements that a window spans, including the gaps from dilation. */
export const extentOf = ({ taps, dilation }: Pick<Slide, "taps" | "dilation">): number => (taps - 1) * dilation + 1;

/** How many windows fit an axis of `length` plus the total `padding`. Rounding up lets the last one overhang. */
export function windowCount(slide: Slide, length: number, padding: number, rounding = Math.floor): number {
  const count = rounding((length + padding - extentOf(slide)) / slide.stride) + 1;
  if (count < 1 || length === 0)
    throw new RangeError(
      `a window of ${extentOf(slide)} does not fit a length of ${length} with ${padding} of padding`,
    );
  return count;
}

/** Which of [image, channel, row, column] an array has, given its spatial dimensions and whether it is a batch. */
const axesOf = (dimensions: number, isBatch: boolean): number[] =>
  [0, 1, 2, 3].filter((axis) => (axis !== 0 || isBatch) && (axis !== 2 || dimensions === 2));

export function withFourAxes(array: NdArray, dimensions: number): NdArray {
  const own = axesOf(dimensions, array.ndim === dimensions + 2);
  return arranged(
    array,
    [0, 1, 2, 3].map((axis) => own.indexOf(axis)),
  );
}

/** Runs `body` on `x` as [image, channel, row, column], and gives a result with the axes that `x` has. */
export function asImages(x: NdArray, dimensions: number, body: (images: NdArray) => NdArray): NdArray {
  requireDimensions(x, dimensions + 1, dimensions + 2);
  if (x.ndim === 4) return body(x);
  return arranged(body(withFourAxes(x, dimensions)), axesOf(dimensions, x.ndim === dimensions + 2));
}
