// Puts arrays into a call's message. Pending ones must have been computed first.

import { newBlock, useBlock } from "../runtime/blocks.js";
import { put, reserve } from "../runtime/message.js";
import { copyIn, copyOut, newSmall, SMALL_BYTES } from "../runtime/small.js";
import { check, tables } from "../runtime/wasm.js";
import { dtypeName, itemSize, type Type } from "./dtype.js";
import { type Layout, putLayout, showShape } from "./layout.js";
import { inScope, watch } from "./lifetime.js";
import { NdArray } from "./ndarray.js";
import { Contents, Storage } from "./storage.js";

const SMALL_IN_SCOPE = 160;

/** The small contents that the current call writes, and where they are staged. */
let written: Int32Array | undefined;
let writtenAddress = 0;

/** The bytes of a new array, which are within the limit. */
export function checkedBytes(layout: Layout, type: Type): number {
  const bytes = layout.size * itemSize(type);
  if (bytes > SMALL_BYTES && bytes > tables.maxLength) {
    const size = (bytes / 2 ** 30).toPrecision(3);
    throw new RangeError(`${dtypeName(type)} ${showShape(layout.shape)} needs ${size} GiB; the limit is under 2 GiB`);
  }
  return bytes;
}

/** Brings contents into wasm for the current call. */
export function addressOf(contents: Contents): number {
  if (contents.block) return useBlock(contents.block, contents);
  if (!contents.small) throw new TypeError("the array is on the GPU, where this cannot be done; use await a.cpu()");
  const address = reserve(contents.bytes);
  copyIn(contents.small, address);
  return address;
}

/** Whether a new array goes on the JavaScript heap. A scope frees its blocks, so there it pays to have more of them. */
export function isSmall(bytes: number): boolean {
  return bytes <= SMALL_IN_SCOPE || (bytes <= SMALL_BYTES && !inScope());
}

/** Gives `contents` room for the current call to fill. */
export function addressToFill(contents: Contents): number {
  if (isSmall(contents.bytes)) {
    contents.small = newSmall(contents.bytes);
    written = contents.small;
    writtenAddress = reserve(contents.bytes);
    return writtenAddress;
  }
  written = undefined;
  // An attempt that ran out of memory may have left a block.
  contents.block ??= newBlock(contents.bytes);
  watch(contents);
  return useBlock(contents.block, contents);
}

export function putView(address: number, type: Type, layout: Layout): void {
  put(address);
  put(type & 15);
  putLayout(layout);
}

export function addressOfArray(array: NdArray): number {
  return addressOf(array.contents) + array.offset * itemSize(array.type);
}

export function putArray(array: NdArray): void {
  putView(addressOfArray(array), array.type, array.layout);
}

/** Puts an array that the call will update. */
export function putTarget(array: NdArray): void {
  const { contents } = array.storage;
  written = contents.small;
  writtenAddress = addressOf(contents);
  putView(writtenAddress + array.offset * itemSize(array.type), array.type, array.layout);
}

/** Puts a new array that the call will fill. */
export function putResult(layout: Layout, type: Type): NdArray {
  const contents = new Contents(checkedBytes(layout, type));
  putView(addressToFill(contents), type, layout);
  return new NdArray(new Storage(contents), 0, layout, type);
}

/** Ends a call that has a target or a result. */
export function finish(answer: number): void {
  check(answer);
  if (written) copyOut(written, writtenAddress);
  written = undefined;
}
