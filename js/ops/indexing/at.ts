// `a.at(...index)`: updated copies, and Python's `a[index] += value`.

import { defineVariadic } from "../../api/define.js";
import type { Binary } from "../../api/ufunc.js";
import { asUser } from "../../core/call-depth.js";
import { asArray, asOperand } from "../../core/convert.js";
import type { Update } from "../../core/device.js";
import { INT64, isInexact, isInteger, type Type, WHOLE, workingType } from "../../core/dtype.js";
import { resolveIndex } from "../../core/indexing.js";
import { type ArrayLike, live, NdArray, takenFrom } from "../../core/ndarray.js";
import { areProtected, withoutWrapping } from "../../core/numbers.js";
import { convert, copy, filledBeside } from "../../core/step.js";
import { anyTracked, traced } from "../../core/tape.js";
import { add, divide, multiply, subtract } from "../elementwise/arithmetic.js";
import { type IndexItem, update, valueFor, wholeMask } from "./access.js";
import { assignAdd, assignDiv, assignMul, assignSub } from "./assigning.js";

/** `array.at(...index)[how](value)`, in `type`. */
function copyAndUpdate(array: NdArray, index: readonly unknown[], how: Update, value: NdArray, type: Type): NdArray {
  const result = filledBeside(array.buffer.device ? array : value, array.layout.contiguous, array, type);
  update(result, index, how, value);
  return result;
}

function isProtectedSum(array: NdArray, value: NdArray): boolean {
  return (value.argument === WHOLE || isInteger(value.type)) && areProtected([array, value]);
}

/** On the GPU the addend alone may not fit the dtype, so it is wrapped first. Only the sum is checked. */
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
    // The gradient rule needs the index's arrays as they are now, so the tape saves them and a marker replaces each.
    const arrays: NdArray[] = [];
    // Resolving the index checks that its lists are within the limits, before they are copied.
    if (index.some(Array.isArray)) resolveIndex(array, index);
    const marked = asUser(mapIndex, index, (each) => arrays.push(each) && MARKER);
    return traced(`at.${how}`, [array, value], run, marked, [array, value, ...arrays]);
  });
}

const [setAt, addAt, minAt, maxAt] = (["set", "add", "min", "max"] as const).map(updatedCopy);

function updateInPlace(assigner: typeof assignAdd, combine: Binary) {
  return defineVariadic(
    `at().${assigner.name}`,
    ([array, index, given]: [NdArray, readonly IndexItem[], ArrayLike]) => {
      const value = asOperand(given);
      const isOneValue = typeof value === "number" || value.ndim === 0;
      // The masked path computes every element. For integers, one outside the mask could overflow and throw.
      const mask = isOneValue && isInexact(live(array).type) ? wholeMask(array, index) : undefined;
      if (mask) return combine(array, value, { where: mask, out: array });
      const { target } = resolveIndex(live(array), index);
      if (target instanceof NdArray) assigner(target, value);
      else target.scatter("set", assigner(target.gather(), value));
      return array;
    },
  );
}

const [addInPlace, subInPlace, mulInPlace, divInPlace] = [
  updateInPlace(assignAdd, add),
  updateInPlace(assignSub, subtract),
  updateInPlace(assignMul, multiply),
  updateInPlace(assignDiv, divide),
];

/**
 * An index into an array. `set`, `add`, `min` and `max` give an updated copy, in which repeated indices accumulate.
 * The `assign` methods change the array itself and return it, and as in NumPy a repeated index counts once.
 */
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

  /** Python's `a[index] += value`. */
  assignAdd(value: ArrayLike): NdArray {
    return addInPlace(this.array, this.index, value);
  }

  /** Python's `a[index] -= value`. */
  assignSub(value: ArrayLike): NdArray {
    return subInPlace(this.array, this.index, value);
  }

  /** Python's `a[index] *= value`. */
  assignMul(value: ArrayLike): NdArray {
    return mulInPlace(this.array, this.index, value);
  }

  /** Python's `a[index] /= value`. */
  assignDiv(value: ArrayLike): NdArray {
    return divInPlace(this.array, this.index, value);
  }
}
