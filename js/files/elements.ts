// What the binary formats share: an array's elements as bytes, and objects of named arrays.

import { addressOfArray } from "../core/call.js";
import { asArray } from "../core/convert.js";
import { callDense } from "../core/dense.js";
import { BOOL, type Type, UINT8 } from "../core/dtype.js";
import type { Layout } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { copy, packed } from "../core/step.js";
import { checkReadable } from "../core/tape.js";
import { expect, isPlainObject } from "../core/values.js";
import { detached, retyped } from "../core/views.js";
import { begin } from "../runtime/message.js";
import { bytesAt } from "./kernels.js";

/** A file's contents. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** Arrays to be saved, by name. */
export type NamedArrays = Readonly<Record<string, ArrayLike>>;

/** A plain view, whatever realm or subclass the value is of. */
export function asBytes(value: unknown, wanted = "a Uint8Array or an ArrayBuffer"): Uint8Array {
  const isView = ArrayBuffer.isView(value);
  expect(isView || /ArrayBuffer]$/.test(Object.prototype.toString.call(value)), "the file", wanted, value);
  const source = value as Bytes;
  // A detached buffer allows no view.
  if (source.byteLength === 0) return new Uint8Array();
  return isView
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(source as ArrayBuffer);
}

/** Kernels count on every true being 1, and a file can hold any byte. */
export function normalized(array: NdArray): NdArray {
  return array.type === BOOL ? copy(retyped(array, UINT8), BOOL) : array;
}

/** `bytes` has the right length. */
export function fromBytes(bytes: Uint8Array, layout: Layout, type: Type): NdArray {
  const [array] = callDense("", [], [[layout, type]], (address) => {
    bytesAt(address, bytes.length).set(bytes);
    return 0;
  });
  return normalized(array);
}

/** Computed and in C order. What goes to a file leaves the gradient behind. */
export function forWriting(array: NdArray, type: Type = array.type): NdArray {
  checkReadable(array);
  return packed(array.node ? detached(array) : array, type);
}

export function copyElements(array: NdArray, file: Uint8Array, position: number): void {
  const source = forWriting(array);
  begin();
  const address = addressOfArray(source);
  file.set(bytesAt(address, source.nbytes), position);
}

export function namedArrays(arrays: unknown): [name: string, array: NdArray][] {
  expect(isPlainObject(arrays), "arrays", "an object of arrays, such as { x, y }", arrays);
  return Object.entries(arrays).map(([name, value]) => {
    if (/\p{Surrogate}/u.test(name)) throw new RangeError(`the name ${JSON.stringify(name)} is not valid Unicode`);
    return [name, asArray(value)];
  });
}
