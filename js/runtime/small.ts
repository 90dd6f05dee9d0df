// Small arrays live on the JavaScript heap, where the collector frees them unaided, and are copied in for each call.

import { words } from "./wasm.js";

export const SMALL_BYTES = 4096;

/** Engines keep typed arrays up to this many words inside the object, which is the cheapest allocation there is. */
const INLINE_WORDS = 16;
/** Copying by hand beats calling `set` up to here. */
const LOOP_WORDS = 40;

/** A buffer of one's own costs a microsecond. A live array pins its slab, so each holds only about 16 of a size. */
const slabs = Array.from({ length: 11 }, () => ({ buffer: new ArrayBuffer(0), free: 0 }));

export function newSmall(bytes: number): Int32Array {
  const count = (bytes + 3) >> 2;
  if (count <= INLINE_WORDS) return new Int32Array(count);
  const sizeClass = 32 - Math.clz32(count - 1);
  const slab = slabs[sizeClass];
  const taken = (bytes + 7) & ~7;
  if (slab.free < taken) {
    slab.free = 64 << sizeClass;
    slab.buffer = new ArrayBuffer(slab.free);
  }
  slab.free -= taken;
  return new Int32Array(slab.buffer, slab.free, count);
}

export function copyIn(small: Int32Array, address: number): void {
  const start = address >> 2;
  const heap = words;
  if (small.length > LOOP_WORDS) heap.set(small, start);
  else for (let i = 0; i < small.length; i++) heap[start + i] = small[i];
}

export function copyOut(small: Int32Array, address: number): void {
  const start = address >> 2;
  const heap = words;
  if (small.length > LOOP_WORDS) small.set(heap.subarray(start, start + small.length));
  else for (let i = 0; i < small.length; i++) small[i] = heap[start + i];
}
