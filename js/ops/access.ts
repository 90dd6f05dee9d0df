// Reading and writing through an index, and updates in place. These are methods only.

import { define, defineVariadic } from "../api/define.js";
import { asArray, isLiteral } from "../core/convert.js";
import { BOOL, INT64, isInteger, itemSize, strong, WHOLE, workingType } from "../core/dtype.js";
import { apply } from "../core/elementwise.js";
import { resolveIndex } from "../core/indexing.js";
import { sameShape } from "../core/layout.js";
import { type ArrayLike, live, NdArray } from "../core/ndarray.js";
import { Picking, type Update } from "../core/picking.js";
import { checkFit, WHERE } from "../core/signature.js";
import { convert, copy } from "../core/step.js";
import type { Slice } from "../core/values.js";
import { arranged, retyped } from "../core/views.js";
import { store, write } from "../core/write.js";
import { add, divide, maximum, minimum, multiply, subtract } from "./arithmetic.js";
import { sort } from "./sorting.js";

/**
 * One item of an index: an integer, a string of Python index syntax such as `"1:-1, ::2"`, `np.slice(...)`,
 * `np.newaxis`, or an array or list of integers or booleans. A list that holds other kinds is spread.
 */
export type IndexItem = ArrayLike | string | Slice | null | readonly IndexItem[];

export const get = defineVariadic("get", ([array, ...index]: [NdArray, ...IndexItem[]]) => {
  const { target, isElement } = resolveIndex(live(array), index);
  return target instanceof Picking ? target.gather() : isElement ? copy(target) : target;
});

/** The value to write to `array` at `ndim` axes: an integer dtype must hold a literal exactly. */
function valueFor(array: NdArray, value: unknown, ndim: number): NdArray {
  const given = asArray(value, array.type);
  if (isInteger(array.type) && isLiteral(value)) checkFit(given, array.type);
  // NumPy lets a value have extra leading axes of length 1.
  const extra = given.ndim - ndim;
  const droppable = extra > 0 && given.layout.shape.slice(0, extra).every((length) => length === 1);
  return droppable ? arranged(given, given.layout.shape.map((_, axis) => axis).slice(extra)) : given;
}

const COMBINERS = { add, min: minimum, max: maximum };

function update(array: NdArray, index: readonly unknown[], how: Update, value: (ndim: number) => NdArray): void {
  const [mask] = index;
  if (
    how === "set" &&
    index.length === 1 &&
    mask instanceof NdArray &&
    mask.type === BOOL &&
    sameShape(mask.layout.shape, array.layout.shape)
  ) {
    const values = value(1);
    // One value under a whole mask needs no list of positions.
    if (values.ndim === 0) {
      write(array, apply(WHERE, live(mask), retyped(convert(values, array.type), array.type), array), true);
      return;
    }
  }
  const { target } = resolveIndex(array, index);
  const values = value(target.shape.length);
  if (target instanceof Picking) target.scatter(how, values);
  else
    write(
      target,
      how === "set" ? values : COMBINERS[how](target, retyped(convert(values, array.type), array.type)),
      how !== "set",
    );
}

export const set = defineVariadic("set", ([array, ...rest]: [NdArray, ...IndexItem[]]) => {
  if (rest.length === 0) throw new TypeError("the value is missing");
  const value = rest.pop();
  update(live(array), rest, "set", (ndim) => valueFor(array, value, ndim));
  return array;
});

function updatedCopy(how: Update) {
  return defineVariadic(`at().${how}`, ([array, index, value]: [NdArray, readonly IndexItem[], ArrayLike]) => {
    // Adding JavaScript numbers must not wrap, so it is done in 64 bits and checked.
    const exact =
      how === "add" && isInteger(array.type) && itemSize(array.type) < 8 && asArray(value).argument === WHOLE;
    const result = copy(live(array), exact ? INT64 : how === "set" ? array.type : workingType(array.type));
    update(result, index, how, (ndim) => valueFor(exact ? result : array, value, ndim));
    if (exact) checkFit(result, array.type);
    return convert(result, array.type);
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
export const assign = define("assign", ["a", "value"], (a: NdArray, value: ArrayLike) =>
  store(live(a), asArray(value), "the value", false),
);

function assigner(name: string, verb: string, combine: (a: NdArray, b: ArrayLike) => NdArray) {
  return define(name, ["a", "value"], (a: NdArray, value: ArrayLike) => {
    const operand = typeof value === "number" ? value : asArray(value);
    const result = combine(retyped(live(a), strong(a.type)), operand);
    return store(a, result, `${verb} ${typeof operand === "number" ? operand : operand.dtype}`, true);
  });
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
  write(live(a), valueFor(a, value, 0));
  return a;
});

/** Sorts in place along `axis`, the last by default. Returns the array. */
export const sortInPlace = define("sort", ["a", "axis?"], (a: NdArray, axis?: number) => {
  if (axis === null) throw new TypeError("an array sorted in place keeps its shape, so axis cannot be null");
  write(live(a), sort(a, axis));
  return a;
});
