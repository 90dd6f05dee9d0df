// A box of weights or of booleans, placed over an image.

import { range, showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { integer } from "../core/values.js";
import { flip } from "../ops/shapes/shape.js";
import { counted } from "./kernels.js";
import { perAxis, reachOf } from "./parameters.js";

export interface Window {
  readonly values: NdArray;
  /** For each axis of the image, the box's length, and how far back it reaches. */
  readonly sizes: readonly number[];
  readonly before: readonly number[];
}

/** Past this many, the elements of the last axes are better taken as rows of their own. */
const MOST_LANES = 64;

/** `values` has a dimension for each of `axes`. As in SciPy, they are in the image's order whatever that of `axes`. */
export function windowOf(
  values: NdArray,
  name: string,
  ndim: number,
  axes: readonly number[],
  origin: unknown,
): Window {
  if (values.ndim !== axes.length || values.size === 0) {
    const wanted = `have ${axes.length} dimensions, one for each axis that is filtered, and not be empty`;
    throw new RangeError(`${name} must ${wanted}, but has shape ${showShape(values.shape)}`);
  }
  const origins = perAxis(origin ?? 0, axes.length, "origin", integer);
  const spanned = range(ndim).filter((axis) => axes.includes(axis));
  const sizes = range(ndim).map((axis) => values.shape[spanned.indexOf(axis)] ?? 1);
  const before = sizes.map((size, axis) => reachOf(size, origins[axes.length < ndim ? axes.indexOf(axis) : axis]));
  return { values, sizes, before };
}

/** The window mirrored through its centre, which turns a correlation into a convolution. */
export function turned({ values, sizes, before }: Window): Window {
  return { values: flip(values), sizes, before: sizes.map((size, axis) => size - 1 - before[axis]) };
}

/** As `Window::read` in crates/ndimage/src/footprint.rs takes it. */
export function windowPlan({ sizes, before }: Window, shape: readonly number[]): number[] {
  if (shape.length === 0) return [1, 1, 1, 1, 1, 1, 0];
  let [rank, lanes] = [shape.length, 1];
  while (rank > 1 && sizes[rank - 1] === 1 && lanes * shape[rank - 1] <= MOST_LANES) lanes *= shape[--rank];
  const leading = (list: readonly number[]): number[] => counted(list.slice(0, rank));
  return [...leading(shape), lanes, ...leading(sizes), ...leading(before)];
}
