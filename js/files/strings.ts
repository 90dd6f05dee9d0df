// NumPy's arrays of strings, whose elements have one width and are padded with zeros.

import { product, range } from "../core/layout.js";
import { checkCount, MOST_LISTED } from "../core/list-limits.js";
import { decodeStrictly } from "./kernels.js";

/** A string for a 0-d array, and otherwise nested lists of them. */
export type Strings = string | Strings[];

export interface StringFormat {
  readonly shape: readonly number[];
  /** The bytes of an element, and of one of its characters: 4 for `str`, and 1 for `bytes`. */
  readonly width: number;
  readonly unit: 1 | 4;
}

function fromCodePoints(bytes: Uint8Array, bigEndian: boolean): string {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 0; at < bytes.length; at += 4) text += String.fromCodePoint(data.getUint32(at, !bigEndian));
  return text;
}

/** Throws if there are too many strings or lists. Empty ones take no bytes, so the file's size does not limit them. */
export function checkStringCount({ shape, width }: StringFormat): void {
  shape.reduce((count, length) => {
    checkCount(count, "lists of strings");
    checkCount(count * length, "strings", width === 0 ? undefined : MOST_LISTED);
    return count * length;
  }, 1);
}

export function readStrings(
  bytes: Uint8Array,
  { shape, width, unit }: StringFormat,
  fortran: boolean,
  bigEndian: boolean,
): Strings {
  const element = (position: number): string => {
    const start = position * width;
    let end = start + width;
    while (end > start && bytes[end - 1] === 0) end--;
    const own = bytes.subarray(start, start + Math.ceil((end - start) / unit) * unit);
    return unit === 4 ? fromCodePoints(own, bigEndian) : decodeStrictly(own, "save it as uint8");
  };
  const strides = shape.map((_, axis) => (fortran ? product(shape, 0, axis) : product(shape, axis + 1)));
  const nest = (axis: number, position: number): Strings =>
    axis === shape.length
      ? element(position)
      : range(shape[axis]).map((i) => nest(axis + 1, position + i * strides[axis]));
  return nest(0, 0);
}
