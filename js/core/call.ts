// Puts arrays into a call's message. They must have been materialized first.

import { MAX_LENGTH } from "../generated/tables.js";
import { newBlock, useBlock } from "../runtime/blocks.js";
import { putStrided } from "../runtime/message.js";
import { placeInSlab, SMALL_BYTES, useSlab } from "../runtime/slabs.js";
import { dtypeName, itemSize, strong, type Type } from "./dtype.js";
import type { Buffer, Snapshot } from "./graph.js";
import { type Layout, showShape } from "./layout.js";
import { isTraced, needsValues } from "./tracing.js";

/** The bytes of all the large results so far. */
export let computedBytes = 0;

/** The size in bytes of a new array. Throws if it is over the limit. */
export function checkedBytes(layout: Layout, type: Type): number {
  const bytes = layout.size * itemSize(type);
  if (bytes > MAX_LENGTH) {
    const size = (bytes / 2 ** 30).toPrecision(3);
    throw new RangeError(`${dtypeName(type)} ${showShape(layout.shape)} needs ${size} GiB; the limit is under 2 GiB`);
  }
  return bytes;
}

/** Brings a buffer into wasm for the current call, and gives its address. */
export function addressOf(buffer: Buffer): number {
  if (isTraced(buffer)) throw needsValues(buffer);
  if (buffer.slab !== undefined) return useSlab(buffer, buffer.slab);
  if (buffer.block !== undefined) return useBlock(buffer.block, buffer);
  if (buffer.device) throw new TypeError("the array is on the GPU, where this cannot be done; use await a.cpu()");
  throw new Error("an array was read before it was materialized");
}

/** As `addressOf`, for a buffer that the call writes. Allocates its memory if it has none yet. */
export function addressToFill(buffer: Buffer): number {
  if (buffer.slab !== undefined) return useSlab(buffer, buffer.slab);
  if (buffer.bytes <= SMALL_BYTES) return placeInSlab(buffer);
  if (buffer.block === undefined) {
    buffer.block = newBlock(buffer.bytes, buffer);
    computedBytes += buffer.bytes;
  }
  return useBlock(buffer.block, buffer);
}

export function addressOfArray(array: Snapshot): number {
  return addressOf(array.buffer) + array.offset * itemSize(array.type);
}

export function addressOfOutput(array: Snapshot): number {
  return addressToFill(array.buffer) + array.offset * itemSize(array.type);
}

export function putView(address: number, type: Type, layout: Layout): void {
  putStrided(address, strong(type), layout.shape, layout.strides);
}

export function putArray(array: Snapshot): void {
  putView(addressOfArray(array), array.type, array.layout);
}

/** Puts an array that the call writes. Put it after the inputs, so that a new block can be placed apart from them. */
export function putOutput(array: Snapshot): void {
  putView(addressOfOutput(array), array.type, array.layout);
}
