// Which dtypes the GPU holds, and moving arrays to it.

import {
  BOOL,
  COMPLEX64,
  COMPLEX128,
  dtypeName,
  FLOAT32,
  FLOAT64,
  INT32,
  INT64,
  isInteger,
  itemSize,
  strong,
  type Type,
  UINT32,
  UINT64,
  WEAK,
} from "../core/dtype.js";
import { Buffer, Storage } from "../core/graph.js";
import { Layout } from "../core/layout.js";
import { NdArray, type Operand } from "../core/ndarray.js";
import { borrow, onlyItem } from "../core/read.js";
import { checkFit } from "../core/signature.js";
import { convert } from "../core/step.js";
import { broadcast, view } from "../core/views.js";
import { type Gpu, taint } from "./remote.js";

const NARROWER = new Map([
  [FLOAT64, FLOAT32],
  [INT64, INT32],
  [COMPLEX128, COMPLEX64],
]);

/** WGSL has no 64-bit numbers. */
const isHeld = (type: Type): boolean => itemSize(type) <= 4 || strong(type) === COMPLEX64;

export function noKernel(what: string): TypeError {
  return new TypeError(`${what}; convert with astype to a dtype such as float32 or int32, or use await a.cpu()`);
}

/**
 * The type that the GPU uses for `type`. A 64-bit one narrows if it is weak, or `arises` only as a default result type.
 */
export function narrowed(gpu: Gpu, type: Type, arises = false): Type {
  if (isHeld(type)) return type;
  const narrow = NARROWER.get(strong(type));
  if (narrow === undefined || !(type & WEAK || arises) || gpu.engine.exact)
    throw noKernel(`the GPU does not hold ${dtypeName(type)}`);
  // There is no weak `complex64`.
  return narrow === COMPLEX64 ? narrow : narrow | (type & WEAK);
}

/** The type that a step computes in. */
export function narrowedCompute(gpu: Gpu, compute: Type, result: Type, operands: readonly Operand[]): Type {
  // Rust compares signed with unsigned integers by testing the sign first when asked for `uint64`, at any width.
  const isUnsigned = (operand: Operand): boolean => typeof operand !== "number" && operand.type === UINT32;
  if (compute === INT64 && result === BOOL && operands.some(isUnsigned)) return UINT64;
  const isWeak = (operand: Operand): boolean => typeof operand === "number" || operand.weak;
  return strong(narrowed(gpu, compute, compute === FLOAT64 || compute === COMPLEX128 || operands.some(isWeak)));
}

/** Copies a CPU array to the GPU as `type`. Broadcast axes stay broadcast. */
export function upload(gpu: Gpu, array: NdArray, type: Type): NdArray {
  if (isInteger(type) && strong(type) !== strong(array.type) && array.weak) checkFit(array, type);
  const { shape, strides } = array.layout;
  const distinct = shape.map((length, axis) => (strides[axis] === 0 ? Math.min(length, 1) : length));
  const values = convert(view(array, new Layout(distinct, strides)), type);
  const buffer = new Buffer(values.nbytes);
  buffer.device = gpu;
  const result = new NdArray(new Storage(buffer), 0, values.layout.contiguous, type);
  const held = gpu.nursery.use(buffer, true);
  if (!gpu.engine.rehearsal && buffer.bytes > 0) {
    const elements = borrow(values, type);
    // Only whole words can be written. An array in wasm is followed by padding.
    const words = new Uint8Array(elements.buffer, elements.byteOffset, 4 * Math.ceil(buffer.bytes / 4));
    taint(buffer, gpu.engine.upload(held, words));
  }
  gpu.engine.rehearsal?.copy(buffer.bytes);
  gpu.nursery.trim();
  return result.size === array.size ? result : broadcast(result, shape);
}

/**
 * Uploads an operand, unless it is on the GPU already. A weak one is converted straight to `type`, if that is given.
 */
export function placed(gpu: Gpu, array: NdArray, type?: Type): NdArray {
  const { device } = array.buffer;
  if (device === gpu) return array;
  if (device)
    throw new Error("the arrays are from two GPU devices; move one through the CPU, if its device still works");
  return upload(gpu, array, array.weak && type !== undefined && isHeld(type) ? type : narrowed(gpu, array.type));
}

/** As `placed`, but a single element that needs no conversion becomes a number, to be passed as a kernel parameter. */
export function placedOperand(gpu: Gpu, operand: Operand, type?: Type): Operand {
  if (typeof operand === "number") return operand;
  const isExact = type !== undefined && strong(operand.type) === strong(type) && itemSize(type) <= 4;
  const isNumber = isExact || operand.type === (FLOAT64 | WEAK) || operand.type === BOOL;
  return isNumber && operand.size === 1 && !operand.buffer.device
    ? Number(onlyItem(operand))
    : placed(gpu, operand, type);
}
