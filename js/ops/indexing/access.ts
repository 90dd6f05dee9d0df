// Reading and writing through an index, and updates in place. These are methods only.

import { define, defineVariadic } from "../../api/define.js";
import { lending } from "../../api/lending.js";
import { newArray } from "../../core/bind.js";
import { addressOf, addressToFill } from "../../core/call.js";
import { asUser } from "../../core/call-depth.js";
import { asArray, isLiteral } from "../../core/convert.js";
import type { Update } from "../../core/device.js";
import { BOOL, INT64, isInteger, strong, type Type, WHOLE, workingType } from "../../core/dtype.js";
import { addressOfElement, copyElement, isCopiable, writeNumber } from "../../core/elements.js";
import { apply, applyInPlace } from "../../core/elementwise.js";
import { resolveIndex } from "../../core/indexing.js";
import { range, SCALAR, sameShape } from "../../core/layout.js";
import type { Operand } from "../../core/ndarray.js";
import { type ArrayLike, live, NdArray, takenFrom } from "../../core/ndarray.js";
import { areProtected, keepingDType, withoutWrapping } from "../../core/numbers.js";
import { Picking } from "../../core/picking.js";
import { checkFit, Op, WHERE } from "../../core/signature.js";
import { convert, copy, filledBeside } from "../../core/step.js";
import { anyTracked, traced } from "../../core/tape.js";
import type { Slice } from "../../core/values.js";
import { arranged, asType, retyped } from "../../core/views.js";
import { store, write } from "../../core/write.js";
import { begin } from "../../runtime/message.js";
import { add, divide, maximum, minimum, multiply, subtract } from "../elementwise/arithmetic.js";

/**
 * One item of an index: an integer, a string of Python index syntax such as `"1:-1, ::2"`, `np.slice(...)`,
 * `np.newaxis`, or an array or list of integers or booleans. A list that holds other kinds is spread.
 */
export type IndexItem = ArrayLike | string | Slice | null | readonly IndexItem[];

export const get = defineVariadic("get", (args: [NdArray, ...IndexItem[]]) => {
  const { target, isElement } = resolveIndex(live(args[0]), args, 1);
  return target instanceof Picking ? target.gather() : isElement ? copy(target) : target;
});

/** As for `item`, an element that is at hand is copied with no more ado. */
export function getMethod(this: NdArray, ...index: IndexItem[]): NdArray {
  const { type } = this;
  const from = index.length > 0 && isCopiable(type) && !lending ? addressOfElement(this, index, index.length) : 0;
  if (from === 0) return get(this, ...index);
  const element = newArray(SCALAR, type);
  begin();
  // Making room for the element must not move the array.
  addressOf(this.buffer);
  const to = addressToFill(element.buffer);
  copyElement(type, from, to);
  return takenFrom(this, element);
}

/** The value to write to `array`: an integer dtype must hold a literal exactly. */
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

const COMBINERS = { add, min: minimum, max: maximum };

function update(array: NdArray, index: readonly unknown[], how: Update, value: NdArray): void {
  const [mask] = index;
  const inOwnType = (values: NdArray): NdArray => asType(values, array.type);
  const isMask = index.length === 1 && mask instanceof NdArray && mask.type === BOOL;
  if (how === "set" && isMask && value.ndim === 0 && sameShape(mask.layout.shape, array.layout.shape)) {
    // One value under a whole mask needs no list of positions.
    write(array, apply(WHERE, live(mask), inOwnType(value), array), true);
    return;
  }
  const { target } = resolveIndex(array, index);
  const values = withoutExtraAxes(value, target.shape.length);
  if (target instanceof Picking) target.scatter(how, values);
  else if (how === "set") write(target, values);
  else write(target, COMBINERS[how](target, inOwnType(values)), true);
}

export const set = defineVariadic("set", (args: [NdArray, ...IndexItem[]]) => {
  if (args.length === 1) throw new TypeError("the value is missing");
  const array = live(args[0]);
  update(array, args.slice(1, -1), "set", valueFor(array, args[args.length - 1]));
  return array;
});

/** Writes `value` and gives `true` if it is a number, or a 0-d array at hand, that takes no conversion that could fail. */
function writeElement(type: Type, address: number, value: unknown): boolean {
  if (typeof value === "number" || typeof value === "boolean") return writeNumber(type, address, value);
  if (!(value instanceof NdArray) || value.ndim > 0 || strong(value.type) !== strong(type)) return false;
  const from = isCopiable(type) ? addressOfElement(value, NO_INDEX, 0) : 0;
  if (from !== 0) copyElement(type, from, address);
  return from !== 0;
}

const NO_INDEX: readonly number[] = [];

/** As for `item`, an element that is at hand, and that nothing else reads, is written with no more ado. */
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

/** `array.at(...index)[how](value)`, in `type`. */
function copyAndUpdate(array: NdArray, index: readonly unknown[], how: Update, value: NdArray, type: Type): NdArray {
  const result = filledBeside(array.buffer.device ? array : value, array.layout.contiguous, array, type);
  update(result, index, how, value);
  return result;
}

function isProtectedSum(array: NdArray, value: NdArray): boolean {
  return (value.argument === WHOLE || isInteger(value.type)) && areProtected([array, value]);
}

/** On the GPU a number may not fit by itself, so it is wrapped first; the sum is checked. */
function addWholeNumbers(array: NdArray, index: readonly unknown[], value: NdArray): NdArray {
  const addend = (type: Type): NdArray => (isInteger(type) ? convert(copy(value, INT64), type) : value);
  return withoutWrapping([array, value], array.type, (type) => copyAndUpdate(array, index, "add", addend(type), type));
}

const MARKER = new Int32Array();

/** The index with each array in it replaced, and each list copied. */
export function mapIndex(index: readonly unknown[], change: (array: NdArray) => unknown): unknown[] {
  return index.map((item) => {
    if (Array.isArray(item)) return mapIndex(item, change);
    return item instanceof NdArray || ArrayBuffer.isView(item) ? change(asArray(item)) : item;
  });
}

function updatedCopy(how: Update) {
  return defineVariadic(`at().${how}`, ([array, index, given]: [NdArray, readonly IndexItem[], ArrayLike]) => {
    const isWhole = isInteger(live(array).type);
    if (how === "add" && isWhole && isProtectedSum(array, asArray(given)))
      return addWholeNumbers(array, index, asArray(given));
    const value = valueFor(array, given);
    const run = (): NdArray => {
      const type = how === "set" ? array.type : workingType(array.type);
      return takenFrom(array, convert(copyAndUpdate(array, index, how, value, type), array.type));
    };
    if (!anyTracked([array, value])) return run();
    // The rule gets the index's arrays as they are now; a marker stands in the place of each.
    const arrays: NdArray[] = [];
    // Lists must be known to be within the limits before they are copied.
    if (index.some(Array.isArray)) resolveIndex(array, index);
    const marked = asUser(mapIndex, index, (each) => arrays.push(each) && MARKER);
    return traced(`at.${how}`, [array, value], run, marked, [array, value, ...arrays]);
  });
}

const [setAt, addAt, minAt, maxAt] = (["set", "add", "min", "max"] as const).map(updatedCopy);

/** An index into an array, ready to make an updated copy of it. Repeated indices accumulate. */
export class At {
  constructor(
    private readonly array: NdArray,
    private readonly index: readonly IndexItem[],
  ) {}

  /** A copy with the indexed elements replaced by `value`. */
  set(value: ArrayLike): NdArray {
    return setAt(this.array, this.index, value);
  }

  /** A copy with `value` added to the indexed elements. */
  add(value: ArrayLike): NdArray {
    return addAt(this.array, this.index, value);
  }

  /** A copy with the indexed elements lowered to at most `value`. */
  min(value: ArrayLike): NdArray {
    return minAt(this.array, this.index, value);
  }

  /** A copy with the indexed elements raised to at least `value`. */
  max(value: ArrayLike): NdArray {
    return maxAt(this.array, this.index, value);
  }
}

/** Writes `value`, broadcast, over the whole array, whose dtype must be wide enough for it. Returns the array. */
export const assign = define(
  "assign",
  ["a", "value"],
  (a: NdArray, value: ArrayLike) => store(live(a), asArray(value), () => "the value", false),
  { promotesFrom: 0 },
);

function assigner(name: string, verb: string, combine: (a: NdArray, b: ArrayLike) => NdArray) {
  const op = new Op(combine.name);
  return define(
    name,
    ["a", "value"],
    (a: NdArray, value: ArrayLike): NdArray => {
      const operand: Operand = typeof value === "number" ? value : asArray(value);
      if (applyInPlace(op, live(a), operand)) return a;
      const result = keepingDType(() => combine(retyped(a, strong(a.type)), operand));
      return store(a, result, () => `${verb} ${typeof operand === "number" ? operand : operand.dtype}`, true);
    },
    { promotesFrom: 0 },
  );
}

/** `a += value`, keeping the dtype. Returns the array. */
export const assignAdd = assigner("assignAdd", "adding", add);
/** `a -= value`, keeping the dtype. Returns the array. */
export const assignSub = assigner("assignSub", "subtracting", subtract);
/** `a *= value`, keeping the dtype. Returns the array. */
export const assignMul = assigner("assignMul", "multiplying by", multiply);
/** `a /= value`, keeping the dtype. Returns the array. */
export const assignDiv = assigner("assignDiv", "dividing by", divide);

/** Sets every element to `value`. Returns the array. */
export const fill = define("fill", ["a", "value"], (a: NdArray, value: ArrayLike) => {
  write(live(a), valueFor(a, value));
  return a;
});
