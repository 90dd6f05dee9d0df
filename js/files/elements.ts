// What the binary formats share: an array's elements as bytes, and objects of named arrays.

import { addressOfArray } from "../core/call.js";
import { asUser } from "../core/call-depth.js";
import { asArray } from "../core/convert.js";
import type { Type } from "../core/dtype.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { contiguous } from "../core/step.js";
import { checkReadable } from "../core/tape.js";
import { expect, isPlainObject } from "../core/values.js";
import { untracked } from "../core/views.js";
import { begin } from "../runtime/message.js";
import { bytesAt } from "./kernels.js";

/** Arrays to be saved, by name. */
export type NamedArrays = Readonly<Record<string, ArrayLike>>;

/** The array in C order and detached from the gradient tape, ready to be written. */
export function forWriting(array: NdArray, type: Type = array.type): NdArray {
  checkReadable(array);
  return contiguous(untracked(array), type);
}

export function copyElements(array: NdArray, file: Uint8Array, position: number): void {
  const source = forWriting(array);
  begin();
  const address = addressOfArray(source);
  file.set(bytesAt(address, source.nbytes), position);
}

export function namedArrays(arrays: unknown): [name: string, array: NdArray][] {
  expect(isPlainObject(arrays), "arrays", "an object of arrays, such as { x, y }", arrays);
  return asUser(() => Object.entries(arrays)).map(([name, value]) => {
    if (/\p{Surrogate}/u.test(name)) throw new RangeError(`the name ${JSON.stringify(name)} is not valid Unicode`);
    return [name, asArray(value)];
  });
}
