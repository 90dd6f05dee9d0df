// Calls to the kernels that are not elementwise.

import { begin, put } from "../runtime/message.js";
import { tables, wasm } from "../runtime/wasm.js";
import { addressToFill, finish, putArray, putResult } from "./call.js";
import type { Reduction } from "./device.js";
import { FLOAT32, FLOAT64, INT32, isInexact, itemSize, strong, type Type, workingType } from "./dtype.js";
import { broadcastShapes, Layout, parseAxes, putLayout, SCALAR, showShape } from "./layout.js";
import { inScope } from "./lifetime.js";
import { NdArray } from "./ndarray.js";
import { fuse, putSource, settle, wholeExpression } from "./pending.js";
import { checkPromotion, commonType } from "./signature.js";
import { convert, copy, packed } from "./step.js";
import { Contents, Storage } from "./storage.js";
import { isTracked, traced } from "./tape.js";
import { swapped } from "./views.js";

/** The cost of one transcendental function. */
const COSTLY = 8;
const QUICK_TO_STORE = 2 ** 24;

const codes = new Map<Reduction, number>();

function codeOf(reduction: Reduction): number {
  return codes.get(reduction) ?? (codes.set(reduction, tables.reductions.indexOf(reduction)).get(reduction) as number);
}

export function reductionType(reduction: Reduction, type: Type): Type {
  return wasm.reductionType(codeOf(reduction), type);
}

/** What the short way can do to the elements first, in the order of Rust's `Filter`. */
export const DROP_NAN = 1;
export const SQUARE = 2;
/** As `MOST` in src/kernels/reduce/few.rs. */
const FEW = 512;

/** Whether `reduceFew` can stand in for a reduction with these parameters. */
export function isFew(array: NdArray, axis?: unknown, keepdims?: boolean): boolean {
  const { size, shape } = array.layout;
  const isWhole = axis === undefined || axis === null || (shape.length === 1 && (axis === 0 || axis === -1));
  return isWhole && !keepdims && size > 0 && size <= FEW && isPlainFloat(array);
}

/** Whether an array is `float32` or `float64`, in wasm, and untracked. */
export function isPlainFloat(array: NdArray): boolean {
  const type = strong(array.type);
  return (type === FLOAT64 || type === FLOAT32) && array.contents.device === undefined && !isTracked(array);
}

/** The short way to one number from a few floats. */
export function reduceFew(reduction: Reduction, array: NdArray, filter = 0, ddof = 0): NdArray {
  const code = codeOf(reduction);
  const type = wasm.reductionType(code, settle(array).type);
  const contents = new Contents(itemSize(type));
  begin();
  putArray(array);
  put(addressToFill(contents));
  wasm.reduceFew(code, filter, ddof);
  finish(0);
  return new NdArray(new Storage(contents), 0, SCALAR, type);
}

export function reduce(reduction: Reduction, array: NdArray, axis?: unknown, keepdims = false, ddof = 0): NdArray {
  if (isFew(array, axis, keepdims)) return reduceFew(reduction, array, 0, ddof);
  const { shape } = array.layout;
  if (isTracked(array)) {
    const detail = { axes: parseAxes(axis, shape.length), ddof };
    return traced(reduction, [array], () => reduce(reduction, array, axis, keepdims, ddof), detail);
  }
  let axes = -1;
  let layout = SCALAR;
  if ((axis !== undefined && axis !== null) || keepdims) {
    axes = parseAxes(axis, shape.length).reduce((bits, axis) => bits | (1 << axis), 0);
    const kept: number[] = [];
    for (let i = 0; i < shape.length; i++)
      if (keepdims || !((axes >> i) & 1)) kept.push((axes >> i) & 1 ? 1 : shape[i]);
    layout = Layout.of(kept);
  }
  if (array.contents.device) return array.contents.device.reduce(reduction, array, axes, layout, ddof);
  // What is summed is often used again, as in softmax, and in a scope storing it costs far less than redoing it.
  const cost = wholeExpression(array)?.cost ?? 0;
  if (cost >= COSTLY && inScope() && array.nbytes <= QUICK_TO_STORE) settle(array);
  const program = fuse(array);
  const code = codeOf(reduction);
  begin();
  putSource(array, program);
  putLayout(array.layout);
  const result = putResult(layout, wasm.reductionType(code, array.type));
  finish(wasm.reduce(code, axes, ddof));
  return result;
}

export function scan(reduction: "sum" | "prod", array: NdArray, axis: number): NdArray {
  if (isTracked(array)) return traced(`cum${reduction}`, [array], () => scan(reduction, array, axis), axis);
  if (array.contents.device) return array.contents.device.scan(reduction, array, axis);
  const type = reductionType(reduction, array.type);
  const program = fuse(array);
  begin();
  putSource(array, program);
  const result = putResult(array.layout.packed, workingType(type));
  finish(wasm.scan(reduction === "prod", axis));
  return convert(result, type);
}

/** The values in order along `axis`, or for `indices` the positions that would sort them. A `place` only partitions. */
export function sorted(array: NdArray, axis: number, indices: boolean, place = -1): NdArray {
  const last = array.ndim - 1;
  const rows = packed(axis === last ? array : swapped(array, axis, last), workingType(array.type));
  const type = indices ? INT32 : array.type;
  begin();
  putArray(rows);
  const result = putResult(rows.layout.packed, workingType(type));
  finish(wasm.sort(indices, place));
  return axis === last ? convert(result, type) : copy(swapped(result, axis, last), type);
}

function asFactor(array: NdArray, type: Type): NdArray {
  checkPromotion(array, type);
  // A 16-bit product rounds its factors to 16 bits, as an elementwise one does.
  return settle(workingType(type) === type ? array : convert(array, type));
}

/** Both have two or more dimensions. */
export function multiplyMatrices(a: NdArray, b: NdArray, type = commonType([a.argument, b.argument])): NdArray {
  if (isTracked(a) || isTracked(b)) return traced("matmul", [a, b], () => multiplyMatrices(a, b, type));
  const left = a.layout.shape;
  const right = b.layout.shape;
  const columns = left[left.length - 1];
  const rows = right[right.length - 2];
  if (columns !== rows) {
    throw new RangeError(`shapes ${showShape(left)} and ${showShape(right)} do not align (${columns} against ${rows})`);
  }
  const matrix = [left[left.length - 2], right[right.length - 1]];
  const stacked = left.length + right.length > 4;
  const layout = Layout.of(stacked ? [...broadcastShapes(left.slice(0, -2), right.slice(0, -2)), ...matrix] : matrix);
  const device = a.contents.device ?? b.contents.device;
  if (device) return device.multiply(a, b, layout, type);
  const x = asFactor(a, type);
  const y = asFactor(b, type);
  begin();
  putArray(x);
  putArray(y);
  const result = putResult(layout, type);
  finish(wasm.matmul());
  return result;
}

/** `start + i * step`. Bigints, and whole numbers for an integer dtype, are computed exactly. */
export function sequence(start: number | bigint, step: number | bigint, count: number, type: Type): NdArray {
  const layout = Layout.of([count]);
  begin();
  const result = putResult(layout, type);
  const whole = !isInexact(type) && Number.isSafeInteger(start) && Number.isSafeInteger(step);
  if (whole || typeof start === "bigint") finish(wasm.fillIntegers(BigInt(start), BigInt(step)));
  else finish(wasm.fillFloats(start, Number(step)));
  return result;
}

/** The coordinates of the nonzero elements: a row for each axis, or if `flat` one row of C-order positions. */
export function findNonzero(mask: NdArray, count: number, flat: boolean): NdArray {
  settle(mask);
  begin();
  putArray(mask);
  const result = putResult(Layout.of(flat ? [count] : [mask.ndim, count]), INT32);
  finish(wasm.nonzero());
  return result;
}

/** Each position of `counts`, that many times. `total` is their sum. */
export function repeatPositions(counts: NdArray, total: number): NdArray {
  settle(counts);
  begin();
  putArray(counts);
  const result = putResult(Layout.of([total]), INT32);
  finish(wasm.repeatPositions());
  return result;
}
