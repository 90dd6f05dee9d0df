// Turns JavaScript values into arrays.

import { begin } from "../runtime/message.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import { floats, heap } from "../runtime/wasm.js";
import { checkStackable, stacked } from "./assemble.js";
import { newArray } from "./bind.js";
import { addressToFill, checkedBytes } from "./call.js";
import { asUser, itemOf } from "./call-depth.js";
import {
  BOOL,
  COMPLEX128,
  FLOAT16,
  FLOAT64,
  HUGE,
  INT64,
  isInteger,
  numberCode,
  type Type,
  type TypedArray,
  typedView,
  typeOfTypedArray,
  UINT64,
  WEAK,
  WHOLE,
} from "./dtype.js";
import { recorder } from "./interceptor.js";
import { checkBroadcastsTo, checkDimensions, Layout, showShape } from "./layout.js";
import { checkCount, MOST_LISTED } from "./list-limits.js";
import type { Operand } from "./ndarray.js";
import { live, NdArray } from "./ndarray.js";
import { boxed } from "./signature.js";
import { convert } from "./step.js";
import { Complex, describe, expect, real } from "./values.js";
import { pieces, requireDimensions, sliceAt } from "./views.js";

/** Copies `values`, which are primitives and hold the elements' bits as `typedView` does, into a new array. */
export function fromValues(values: TypedArray | readonly unknown[], layout: Layout, type: Type): NdArray {
  const result = newArray(layout, type);
  begin();
  const address = addressToFill(result.buffer);
  if (result.buffer.slab && type === (FLOAT64 | WEAK) && Array.isArray(values)) {
    // Making a view would take longer than copying a short list by hand.
    for (let i = 0; i < values.length; i++) floats[(address >>> 3) + i] = values[i];
  } else {
    typedView(type, heap(), address, layout.size).set(values as never);
  }
  return result;
}

/** The built-in getter, because a subclass could override `length` and claim elements that are never written. */
const lengthOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), "length")
  ?.get as () => number;

/** Gives a test of whether a typed array still holds what it does now. */
function isUnchanged(values: ArrayBufferView): () => boolean {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const before = bytes.slice();
  return () => values.byteLength === before.length && before.every((byte, i) => byte === bytes[i]);
}

function fromTypedArray(values: ArrayBufferView): NdArray {
  const type = typeOfTypedArray(values);
  if (type === undefined) throw unconvertible(values);
  const length = lengthOf.call(values);
  const bits = type === FLOAT16 ? typedView(type, values.buffer, values.byteOffset, length) : (values as TypedArray);
  recorder?.requires(isUnchanged(values));
  return fromValues(bits, Layout.of([length]), type);
}

function unconvertible(value: unknown): TypeError {
  return new TypeError(`cannot make an array from ${describe(value)}`);
}

function ragged(shape: readonly number[], found: string): RangeError {
  return new RangeError(`the list is ragged: expected an item of shape ${showShape(shape)}, but found ${found}`);
}

/**
 * Appends a nested list's scalars to `leaves`. Gives false if it meets an array, since the list must then be stacked.
 */
function flatten(list: readonly unknown[], shape: readonly number[], depth: number, leaves: unknown[]): boolean {
  if (list.length !== shape[depth]) throw ragged(shape.slice(depth), describe(list));
  const innermost = depth === shape.length - 1;
  for (let i = 0; i < shape[depth]; i++) {
    const item = list[i];
    if (typeof item === "object" && (item instanceof NdArray || ArrayBuffer.isView(item))) return false;
    if (Array.isArray(item) === innermost) throw ragged(shape.slice(depth + 1), describe(item));
    if (innermost) leaves.push(item);
    else if (!flatten(item as unknown[], shape, depth + 1, leaves)) return false;
  }
  return true;
}

function fromBigints(leaves: readonly unknown[], layout: Layout): NdArray {
  const values = leaves.map((leaf) => BigInt(leaf as bigint));
  const type = values.some((value) => value >= 2n ** 63n) ? UINT64 : INT64 | WEAK;
  const outside = values.find((value) => value !== (type === UINT64 ? BigInt.asUintN : BigInt.asIntN)(64, value));
  if (outside !== undefined) throw new RangeError(`${outside} does not fit ${type === UINT64 ? "uint64" : "int64"}`);
  return fromValues(values, layout, type);
}

function complexParts(leaves: readonly unknown[]): number[] {
  checkCount(leaves.length, "complex numbers in lists", MOST_LISTED / 2);
  return leaves.flatMap((leaf) =>
    leaf instanceof Complex ? [real(leaf.re, "re"), real(leaf.im, "im")] : [Number(leaf), 0],
  );
}

function fromScalars(leaves: readonly unknown[], layout: Layout, wanted?: Type): NdArray {
  let numbers = 0;
  let bigints = 0;
  let complexes = 0;
  let fractions = false;
  let huge = false;
  for (const leaf of leaves) {
    if (typeof leaf === "number") {
      const code = numberCode(leaf);
      numbers++;
      fractions ||= code !== WHOLE;
      huge ||= code === HUGE;
    } else if (typeof leaf === "bigint") bigints++;
    else if (leaf instanceof Complex) complexes++;
    else if (typeof leaf !== "boolean") throw unconvertible(leaf);
  }
  if (complexes > 0) {
    return fromValues(asUser(complexParts, leaves), layout, COMPLEX128 | WEAK);
  }
  // Mixed with numbers, bigints become floats, unless an integer dtype was asked for and no number is a fraction.
  const exact = wanted === undefined ? numbers === 0 : isInteger(wanted) && !fractions;
  if (bigints > 0 && exact) return fromBigints(leaves, layout);
  if (numbers + bigints === 0 && leaves.length > 0) return fromValues(leaves, layout, BOOL);
  const array = fromValues(bigints > 0 ? leaves.map(Number) : leaves, layout, FLOAT64 | WEAK);
  if (huge || !fractions) array.argument = huge ? HUGE : WHOLE;
  return array;
}

/** Copies a nested list's numbers to `out`, from `start` on. Gives the end position, or -1 for anything unexpected. */
function fillNumbers(list: unknown, shape: readonly number[], depth: number, out: Float64Array, start: number): number {
  if (!Array.isArray(list) || list.length !== shape[depth]) return -1;
  let end = start;
  for (let i = 0; i < shape[depth] && end >= 0; i++) {
    const item: unknown = list[i];
    if (depth < shape.length - 1) end = fillNumbers(item, shape, depth + 1, out, end);
    else if (typeof item === "number") out[end++] = item;
    else return -1;
  }
  return end;
}

/** From this many elements on, numbers are gathered outside the JavaScript heap, which is small. */
const MANY = 2 ** 20;

/** Gives the layout of a nested list, and its scalars unless it holds arrays. `depth` counts the lists around it. */
function readList(list: readonly unknown[], depth: number): [Layout, (readonly unknown[])?] {
  const shape: number[] = [];
  let first: unknown = list;
  for (; Array.isArray(first); first = first[0]) checkDimensions(depth + shape.push(first.length));
  const layout = Layout.of(shape);
  // Check the size first: a list with shared rows or many holes can describe far more than it holds.
  checkedBytes(layout.size === 0 ? Layout.of(shape.map((length) => length || 1)) : layout, FLOAT64);
  if (typeof first === "object" && first instanceof NdArray) {
    if (layout.size * first.size >= MANY)
      checkedBytes(Layout.of([layout.size, first.size]), first.weak ? BOOL : first.type);
    return [layout];
  }
  if (layout.size >= MANY) {
    const numbers = typeof first === "number" ? new Float64Array(layout.size) : undefined;
    if (numbers && fillNumbers(list, shape, 0, numbers, 0) >= 0) return [layout, numbers as unknown as number[]];
    checkCount(layout.size, "items in lists of more than plain numbers", MOST_LISTED);
  }
  const leaves: unknown[] = [];
  return flatten(list, shape, 0, leaves) ? [layout, leaves] : [layout];
}

/** The items that have been converted already, since one item may appear many times in a list. */
type Converted = Map<unknown, NdArray>;

const SHORT_ROW = 16;

function isCostly(item: unknown): boolean {
  if (Array.isArray(item)) return item.length > SHORT_ROW || typeof itemOf(item, 0) === "object";
  return ArrayBuffer.isView(item) && item.byteLength > SMALL_BYTES;
}

/** Converts each item of a list. With `depth` over 0 they are parts of one array, and must have one shape. */
function convertEach(list: readonly unknown[], wanted?: Type, depth = 0, outer?: Converted): NdArray[] {
  const { length } = list;
  checkCount(length, "items");
  const arrays: NdArray[] = [];
  let known = outer;
  for (let i = 0; i < length; i++) {
    const item = itemOf(list, i);
    let array = item instanceof NdArray ? live(item) : known?.get(item);
    if (!array) {
      const remembers = isCostly(item);
      if (remembers) known ??= new Map();
      array = Array.isArray(item) ? fromList(item, wanted, depth, known) : asArray(item, wanted);
      if (remembers) known?.set(item, array);
    }
    if (depth > 0 && i > 0) checkStackable(arrays[0], array);
    arrays.push(array);
  }
  return arrays;
}

function fromList(list: readonly unknown[], wanted: Type | undefined, depth: number, known?: Converted): NdArray {
  const read = asUser(readList, list, depth);
  return read[1] ? fromScalars(read[1], read[0], wanted) : stacked(convertEach(list, wanted, depth + 1, known), 0);
}

/** An `NdArray` is returned as it is. `wanted` is the dtype that the caller is about to convert to. */
export function asArray(value: unknown, wanted?: Type): NdArray {
  if (value instanceof NdArray) return live(value);
  if (typeof value === "number") return boxed(value);
  if (Array.isArray(value)) return fromList(value, wanted, 0);
  if (ArrayBuffer.isView(value)) return fromTypedArray(value);
  return fromScalars([value], Layout.of([]), wanted);
}

export function asOperand(value: unknown): Operand {
  return typeof value === "number" ? value : asArray(value);
}

/** A `where` parameter, which must broadcast to `shape` if that is given. */
export function asMask(value: unknown, shape?: readonly number[]): NdArray {
  const mask = asArray(value);
  if (mask.type !== BOOL && !(isLiteral(value) && mask.argument === WHOLE))
    throw new TypeError(`where must be bool, not ${mask.dtype}`);
  if (shape) checkBroadcastsTo(mask.layout.shape, shape);
  return convert(mask, BOOL);
}

/**
 * Whether `value` holds only numbers, bigints, booleans or complex numbers. Convert it first, to check that it is
 * valid.
 */
export function isLiteral(value: unknown): boolean {
  if (Array.isArray(value)) return asUser(areLiterals, value);
  return !(value instanceof NdArray || ArrayBuffer.isView(value));
}

const areLiterals = (list: readonly unknown[]): boolean => list.every(isLiteral);

function checkNotEmpty(length: number, name: string): void {
  if (length === 0) throw new RangeError(`${name} must hold at least one array`);
}

/** Converts `value` to one array, whose rows stand for a list of arrays. */
export function asRows(value: unknown, name = "arrays"): NdArray {
  expect(typeof value === "object" && value !== null, name, "a list of arrays", value);
  const array = requireDimensions(asArray(value), 1);
  checkNotEmpty(array.length, name);
  return array;
}

/** A list of arrays, or an array whose first axis lists them. */
export function asArrays(value: unknown, name = "arrays"): NdArray[] {
  if (Array.isArray(value)) {
    checkNotEmpty(value.length, name);
    return convertEach(value);
  }
  const array = asRows(value, name);
  return pieces(array.length).map((i) => sliceAt(array, 0, i));
}
