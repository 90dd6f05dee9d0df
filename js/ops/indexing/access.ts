// Reading and writing through an index. These are methods only.

import { defineVariadic } from "../../api/define.js";
import { lending } from "../../api/lending.js";
import { newArray } from "../../core/bind.js";
import { addressOf, addressToFill } from "../../core/call.js";
import { asArray, isLiteral } from "../../core/convert.js";
import type { Update } from "../../core/device.js";
import { BOOL, isInteger, strong, type Type } from "../../core/dtype.js";
import { addressOfElement, copyElement, isCopiable, writeNumber } from "../../core/elements.js";
import { apply } from "../../core/elementwise.js";
import { resolveIndex } from "../../core/indexing.js";
import { range, SCALAR, sameShape } from "../../core/layout.js";
import { type ArrayLike, live, NdArray, takenFrom } from "../../core/ndarray.js";
import { checkFit, WHERE } from "../../core/signature.js";
import { copy } from "../../core/step.js";
import type { Slice } from "../../core/values.js";
import { arranged, asType } from "../../core/views.js";
import { write } from "../../core/write.js";
import { begin } from "../../runtime/message.js";
import { add, maximum, minimum } from "../elementwise/arithmetic.js";

/**
 * One item of an index: an integer, a string of Python index syntax such as `"1:-1, ::2"`, `np.slice(...)`,
 * `np.newaxis`, or an array or list of integers or booleans. A list that holds other items acts as a Python tuple.
 */
export type IndexItem = ArrayLike | string | Slice | null | readonly IndexItem[];

export const get = defineVariadic("get", (args: [NdArray, ...IndexItem[]]) => {
  const { target, isElement } = resolveIndex(live(args[0]), args, 1);
  return target instanceof NdArray ? (isElement ? copy(target) : target) : target.gather();
});

/** As in `item`, an element that is already in wasm memory is copied directly, without the wrapper. */
export function getMethod(this: NdArray, ...index: IndexItem[]): NdArray {
  const { type } = this;
  const from = index.length > 0 && isCopiable(type) && !lending ? addressOfElement(this, index, index.length) : 0;
  if (from === 0) return get(this, ...index);
  const element = newArray(SCALAR, type);
  begin();
  // This marks the array as in use, so that allocating the element cannot move it.
  addressOf(this.buffer);
  const to = addressToFill(element.buffer);
  copyElement(type, from, to);
  return takenFrom(this, element);
}

/** Converts a value to be written to `array`. For an integer dtype, a literal must fit exactly. */
export function valueFor(array: NdArray, value: unknown): NdArray {
  const given = asArray(value, array.type);
  if (isInteger(array.type) && isLiteral(value)) checkFit(given, array.type);
  return given;
}

/** NumPy lets a value have more axes than its target, if they are leading ones of length 1. */
export function withoutExtraAxes(value: NdArray, ndim: number): NdArray {
  const extra = value.ndim - ndim;
  const droppable = extra > 0 && value.layout.shape.slice(0, extra).every((length) => length === 1);
  return droppable ? arranged(value, range(value.ndim).slice(extra)) : value;
}

/** The mask, if the index is one mask of the array's shape. Writing a scalar through it needs no list of positions. */
export function wholeMask(array: NdArray, index: readonly unknown[]): NdArray | undefined {
  const [mask] = index;
  const isMask = index.length === 1 && mask instanceof NdArray && mask.type === BOOL;
  return isMask && sameShape(mask.layout.shape, array.layout.shape) ? live(mask) : undefined;
}

const COMBINERS = { add, min: minimum, max: maximum };

export function update(array: NdArray, index: readonly unknown[], how: Update, value: NdArray): void {
  const inOwnType = (values: NdArray): NdArray => asType(values, array.type);
  const mask = how === "set" && value.ndim === 0 ? wholeMask(array, index) : undefined;
  if (mask) {
    write(array, apply(WHERE, mask, inOwnType(value), array), true);
    return;
  }
  const { target } = resolveIndex(array, index);
  const values = withoutExtraAxes(value, target.shape.length);
  if (!(target instanceof NdArray)) target.scatter(how, values);
  else if (how === "set") write(target, values);
  else write(target, COMBINERS[how](target, inOwnType(values)), true);
}

export const set = defineVariadic("set", (args: [NdArray, ...IndexItem[]]) => {
  if (args.length === 1) throw new TypeError("the value is missing");
  const array = live(args[0]);
  update(array, args.slice(1, -1), "set", valueFor(array, args[args.length - 1]));
  return array;
});

/**
 * Writes a number, or a 0-d array that is already in wasm memory, if no conversion could fail. Returns whether it did.
 */
function writeElement(type: Type, address: number, value: unknown): boolean {
  if (typeof value === "number" || typeof value === "boolean") return writeNumber(type, address, value);
  if (!(value instanceof NdArray) || value.ndim > 0 || strong(value.type) !== strong(type)) return false;
  const from = isCopiable(type) ? addressOfElement(value, NO_INDEX, 0) : 0;
  if (from !== 0) copyElement(type, from, address);
  return from !== 0;
}

const NO_INDEX: readonly number[] = [];

/** As in `item`, an element that is already in wasm memory is written directly, unless a node still reads the array. */
export function setMethod(this: NdArray, ...args: unknown[]): NdArray {
  const count = args.length - 1;
  const value = args[count];
  const { buffer } = this.storage;
  if (count > 0 && buffer.readers === 0 && buffer.node === undefined && !this.readOnly && !lending) {
    const address = addressOfElement(this, args, count);
    if (address !== 0 && writeElement(this.type, address, value)) {
      buffer.bounds = undefined;
      return this;
    }
  }
  return set(this, ...(args as IndexItem[]));
}
