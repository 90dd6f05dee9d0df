// What `axis` parameters do to an array.

import { join } from "../../core/assemble.js";
import { asArray } from "../../core/convert.js";
import { INT32 } from "../../core/dtype.js";
import { sequence } from "../../core/kernels.js";
import { Layout, parseAxes, parseAxis, range, replaced, SCALAR } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { Picking } from "../../core/picking.js";
import { copy, filled } from "../../core/step.js";
import { arranged, raveled, requireDimensions, sliced, swapped } from "../../core/views.js";

/** The array and the axis to work along. If no axis is given, the array is flattened. */
export function alongAxis(a: unknown, axis: unknown): [NdArray, number] {
  const given = asArray(a);
  const array = (axis === undefined || axis === null) && given.ndim !== 1 ? raveled(given) : given;
  return [array, parseAxis(axis ?? 0, array.ndim)];
}

/** Runs `body`, which works along the last axis, along `axis`. */
export function alongLast(array: NdArray, axis: number, body: (rows: NdArray) => NdArray): NdArray {
  const last = array.ndim - 1;
  return axis === last ? body(array) : copy(swapped(body(swapped(array, axis, last)), axis, last));
}

/** Moves the reduced axes to the end, and also returns the shape of the reduction's result. */
export function forReducing(array: NdArray, axis: unknown, keepdims: boolean): [rows: NdArray, shape: number[]] {
  if ((axis === undefined || axis === null) && !keepdims) return [array, []];
  const axes = parseAxes(axis, array.ndim);
  const kept = range(array.ndim).filter((each) => !axes.includes(each));
  const { shape } = array.layout;
  const result = keepdims
    ? shape.map((length, each) => (axes.includes(each) ? 1 : length))
    : kept.map((each) => shape[each]);
  return [arranged(array, [...kept, ...axes]), result];
}

/** A view with `ndim` axes, where the vector lies along `axis` and the others have length 1. */
export function onAxis(vector: NdArray, axis: number, ndim: number): NdArray {
  return arranged(vector, replaced(range(ndim).fill(-1), axis, 0));
}

/** The elements that `takeAlongAxis` selects. */
export function pickLines(array: NdArray, axis: number, indices: NdArray): Picking {
  const { shape, strides } = array.layout;
  requireDimensions(indices, shape.length, shape.length);
  const picks = shape.map((length, i) => ({
    indices: i === axis ? indices : onAxis(sequence(0, 1, length, INT32), i, shape.length),
    axis: i,
    length,
    stride: strides[i],
  }));
  return new Picking(array, SCALAR, 0, picks);
}

/** Cuts an axis short, or pads it with zeros. */
export function resized(array: NdArray, axis: number, length: number): NdArray {
  const { shape } = array.layout;
  if (length <= shape[axis]) return sliced(array, axis, 0, length);
  return join([array, filled(Layout.of(replaced(shape, axis, length - shape[axis])), 0, array.type)], axis);
}
