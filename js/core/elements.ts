// Single elements in wasm memory, for the dtypes that JavaScript reads and writes by itself.

import { data } from "../runtime/wasm.js";
import { BOOL, FLOAT32, FLOAT64, INT32, INT64, itemSize, strong, type Type, UINT8 } from "./dtype.js";
import { positionOf } from "./index-patterns.js";
import type { NdArray } from "./ndarray.js";
import { recordingSince } from "./tracing.js";

/**
 * The address of the element at the first `count` items of `index`, or of the only element if `count` is 0. Gives 0
 * unless there is a valid integer for each axis, and the array is live, untracked and in wasm.
 */
export function addressOfElement(array: NdArray, index: readonly unknown[], count: number): number {
  const { shape, strides, size } = array.layout;
  if (count === 0 ? size !== 1 : count !== shape.length) return 0;
  let { offset } = array;
  for (let axis = 0; axis < count; axis++) {
    const position = positionOf(index[axis], shape[axis]);
    if (position < 0) return 0;
    offset += position * strides[axis];
  }
  if (array.scope.closed || array.node !== undefined) return 0;
  const { slab, block, address, epoch } = array.storage.buffer;
  if (epoch < recordingSince) return 0;
  const start = block !== undefined ? block.address : slab !== undefined && slab.saved === undefined ? address : 0;
  return start === 0 ? 0 : start + offset * itemSize(array.type);
}

/** Gives `undefined` for a dtype that is not handled here, and for an `int64` that is not exact as a number. */
export function readNumber(type: Type, address: number): number | boolean | undefined {
  switch (strong(type)) {
    case FLOAT64:
      return data.getFloat64(address, true);
    case FLOAT32:
      return data.getFloat32(address, true);
    case INT32:
      return data.getInt32(address, true);
    case INT64: {
      const value = data.getInt32(address + 4, true) * 2 ** 32 + data.getUint32(address, true);
      return Number.isSafeInteger(value) ? value : undefined;
    }
    case UINT8:
      return data.getUint8(address);
    case BOOL:
      return data.getUint8(address) !== 0;
    default:
      return undefined;
  }
}

/** Writes `value` and gives `true`, unless that needs a conversion that could fail. */
export function writeNumber(type: Type, address: number, value: number | boolean): boolean {
  const number = +value;
  const own = strong(type);
  if (own === FLOAT64) data.setFloat64(address, number, true);
  else if (own === FLOAT32) data.setFloat32(address, number, true);
  else if (own === BOOL) data.setUint8(address, number === 0 ? 0 : 1);
  else if (own === INT32 && (number | 0) === number) data.setInt32(address, number, true);
  else if (own === UINT8 && (number & 255) === number) data.setUint8(address, number);
  else if (own === INT64 && (number | 0) === number) {
    data.setInt32(address, number, true);
    data.setInt32(address + 4, number >> 31, true);
  } else return false;
  return true;
}

/** Copies one element of 4 or 8 bytes, bit for bit. */
export function copyElement(type: Type, from: number, to: number): void {
  data.setInt32(to, data.getInt32(from));
  if (itemSize(type) === 8) data.setInt32(to + 4, data.getInt32(from + 4));
}

export const isCopiable = (type: Type): boolean => itemSize(type) === 8 || itemSize(type) === 4;
