// Arrays from raw bytes.

import { heap } from "../runtime/wasm.js";
import { BOOL, type Type, UINT8 } from "./dtype.js";
import { callKernel } from "./kernel-call.js";
import type { Layout } from "./layout.js";
import type { NdArray } from "./ndarray.js";
import { copy } from "./step.js";
import { expect } from "./values.js";
import { retyped } from "./views.js";

/** A buffer, or any view of one. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** Views `value` as a plain `Uint8Array`, even if it is a subclass or comes from another realm. */
export function asBytes(value: unknown, name: string, wanted = "a Uint8Array or an ArrayBuffer"): Uint8Array {
  const isView = ArrayBuffer.isView(value);
  expect(isView || /ArrayBuffer]$/.test(Object.prototype.toString.call(value)), name, wanted, value);
  const source = value as Bytes;
  // A detached buffer allows no view.
  if (source.byteLength === 0) return new Uint8Array();
  return isView
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(source as ArrayBuffer);
}

/** Turns every nonzero byte of a `bool` array into 1, which kernels rely on. */
export function normalized(array: NdArray): NdArray {
  return array.type === BOOL ? copy(retyped(array, UINT8), BOOL) : array;
}

/** `bytes` has the right length. */
export function fromBytes(bytes: Uint8Array, layout: Layout, type: Type): NdArray {
  const [array] = callKernel("", [], [[layout, type]], (address) => {
    new Uint8Array(heap(), address, bytes.length).set(bytes);
    return 0;
  });
  return normalized(array);
}
