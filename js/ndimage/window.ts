// A box of weights or of booleans, placed over an image.

import type { Type } from "../core/dtype.js";
import { range, replaced, showShape } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { integer } from "../core/values.js";
import { reshaped, swapped } from "../core/views.js";
import { flip } from "../ops/shapes/shape.js";
import { counted, runKernel } from "./kernels.js";
import { type Border, borderPlan, perAxis, reachOf } from "./parameters.js";

export interface Window {
  readonly values: NdArray;
  /** For each axis of the image, the box's length, and how far back it reaches. */
  readonly sizes: readonly number[];
  readonly before: readonly number[];
}

/** Trailing axes that are not filtered, such as colours, are merged into lanes of up to this many elements. */
const MOST_LANES = 64;

/** `values` has a dimension for each of `axes`. As in SciPy, those are in the image's order, even if `axes` is not. */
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

/** Kernels work on blocks of this many elements of a row. */
const BLOCK = 16;

/**
 * If the last axis is too short to fill a block, as a pixel's colours are, swaps it with the longest while `filter`
 * runs. `filter` gets a function that swaps the axes of an array of `shape`, and the window with its axes swapped.
 */
export function alongLongRows(
  shape: readonly number[],
  window: Window,
  filter: (arrange: (array: NdArray) => NdArray, window: Window) => NdArray,
): NdArray {
  const [last, longest] = [shape.length - 1, shape.indexOf(Math.max(...shape))];
  const isWorthwhile = window.sizes[last] > 1 && shape[last] < BLOCK && shape[longest] >= 2 * BLOCK;
  if (!isWorthwhile) return filter((array) => array, window);
  const exchanged = (list: readonly number[]): number[] =>
    replaced(replaced(list, last, list[longest]), longest, list[last]);
  const arrange = (array: NdArray): NdArray => swapped(array, longest, last);
  const values = arrange(reshaped(window.values, window.sizes));
  return copy(arrange(filter(arrange, { values, sizes: exchanged(window.sizes), before: exchanged(window.before) })));
}

/** Runs the kernel that correlates with the window's weights or, given a `rank`, the rank filter. */
export function filterWindow(array: NdArray, window: Window, border: Border, type: Type, ...rank: number[]): NdArray {
  const plan = [...borderPlan(border), ...windowPlan(window, array.shape), ...rank];
  return runKernel("footprint", array, window.values, plan, [array.layout.contiguous, type]);
}
