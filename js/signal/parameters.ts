// Checks and conversions that the signal functions share.

import { asArray, fromValues } from "../core/convert.js";
import { FLOAT64, inexactType, type Type, WEAK } from "../core/dtype.js";
import { Layout, parseAxis, showShape } from "../core/layout.js";
import { checkCount } from "../core/list-limits.js";
import type { NdArray } from "../core/ndarray.js";
import { borrow } from "../core/read.js";
import { commonTypeOf } from "../core/signature.js";
import { checkConstant } from "../core/tracking.js";
import { mapList, real } from "../core/values.js";
import { padded, requireDimensions, sliced, swapped } from "../core/views.js";
import { requireReal } from "../ops/parameters/floats.js";

/** The type of windows and designed filters. It is weak, so that they leave a `float32` signal `float32`. */
export const DESIGNED = FLOAT64 | WEAK;

export function designed(values: readonly number[] | Float64Array, shape = [values.length]): NdArray {
  return fromValues(values, Layout.of(shape), DESIGNED);
}

export const floatTypeOf = (arrays: readonly NdArray[]): Type => inexactType(commonTypeOf(arrays));

/** One real number or several, as a list. */
export function reals(value: unknown, name: string): number[] {
  if (typeof value === "number") return [value];
  if (Array.isArray(value)) return mapList(value, (item) => real(item, name));
  const array = requireReal(requireDimensions(asArray(value), 0, 1));
  checkConstant(array, name);
  checkCount(array.size, "items");
  return Array.from(borrow(array, FLOAT64) as Float64Array);
}

export function positive(value: unknown, name: string): number {
  const number = real(value, name);
  if (number > 0 && Number.isFinite(number)) return number;
  throw new RangeError(`${name} must be a finite number above 0, not ${number}`);
}

/** One coefficient or a vector of them, as a vector. */
export function coefficients(value: unknown, name: string): NdArray {
  const array = asArray(value);
  if (array.ndim <= 1 && array.size > 0) return array.ndim === 1 ? array : padded(array, 1);
  throw new RangeError(`${name} must be a vector of one or more numbers, but its shape is ${showShape(array.shape)}`);
}

export function sections(value: unknown): NdArray {
  const sos = asArray(value);
  const { shape, size } = sos.layout;
  if (shape.length <= 2 && shape[shape.length - 1] === 6 && size > 0) return sos.ndim === 2 ? sos : padded(sos, 2);
  throw new RangeError(`sos must have shape [sections, 6], not ${showShape(shape)}; design it with { output: "sos" }`);
}

/** Exchanges `axis` and the last, so a second call undoes the first. */
export function swappedLast(array: NdArray, axis: number): NdArray {
  return axis === array.ndim - 1 ? array : swapped(array, axis, array.ndim - 1);
}

/** The signal with its time axis swapped to the end, and that axis's original position. */
export function linesOf(x: unknown, axis: unknown): [lines: NdArray, axis: number] {
  const array = requireDimensions(asArray(x), 1);
  const along = parseAxis(axis, array.ndim);
  return [swappedLast(array, along), along];
}

/** The length of the last axis. */
export const lengthOf = ({ layout: { shape } }: NdArray): number => shape[shape.length - 1];

/** A slice of the last axis. */
export function stretch(lines: NdArray, start: number, length = lengthOf(lines) - start, step = 1): NdArray {
  return sliced(lines, lines.ndim - 1, start, length, step);
}

export const backward = (lines: NdArray): NdArray => stretch(lines, lengthOf(lines) - 1, lengthOf(lines), -1);
