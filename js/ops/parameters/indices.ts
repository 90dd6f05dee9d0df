// Arrays that stand for positions and counts.

import { attainedBounds, noteBounds, notedBounds } from "../../core/bounds.js";
import { asArray } from "../../core/convert.js";
import { BOUNDS } from "../../core/device.js";
import { INT32, INT64, isInexact, isInteger, itemSize, strong } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { isWhole } from "../../core/graph.js";
import { sequence } from "../../core/kernels.js";
import { SCALAR } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { asNumbers, mayBeWhole } from "../../core/ndarray.js";
import { onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { checkFit, Op } from "../../core/signature.js";
import { filled } from "../../core/step.js";
import { choice } from "../../core/values.js";
import { asType, untracked } from "../../core/views.js";

/**
 * What to do with an index out of bounds: throw (`"raise"`), wrap around (`"wrap"`), or use the nearest end (`"clip"`).
 */
export type BoundsMode = (typeof BOUNDS)[number];

/** Throws unless the array holds integers. Weak floats pass if they are whole. */
export function requireWhole(array: NdArray, name: string): NdArray {
  if (!isInexact(array.type)) return array;
  if (!mayBeWhole(array)) throw new TypeError(`${name} must be integers, not ${array.dtype}; convert with astype`);
  checkFit(array, INT64);
  return array;
}

export function asIndices(value: unknown, name: string): NdArray {
  const array = requireWhole(asArray(value), name);
  if (strong(array.type) !== INT32 && itemSize(array.type) >= 4) checkFit(array, INT32);
  if (array.type === INT32) return array;
  const indices = asType(array, INT32);
  // `checkFit` has found the bounds, so the result need not be scanned again.
  if (isWhole(array)) noteBounds(indices, notedBounds(array));
  return indices;
}

/** A 0-d `int32` array. Unlike a JavaScript number, it does not cause arithmetic to be checked for wrapping. */
export function index(value: number): NdArray {
  return filled(SCALAR, value, INT32);
}

export function counting(count: number, start = 0, step = 1): NdArray {
  return asNumbers(sequence(start, step, count, INT32));
}

/** The least and the greatest element of a real array that is not empty. */
export function extremes(array: NdArray): [low: number, high: number] {
  const bounds = isInteger(array.type) && !array.buffer.device ? attainedBounds(array) : undefined;
  if (bounds?.slice(0, 2).every(Number.isSafeInteger)) return [bounds[0], bounds[1]];
  const source = untracked(array);
  return [Number(onlyItem(reduce("min", source), true)), Number(onlyItem(reduce("max", source), true))];
}

const [MOD, MINIMUM, MAXIMUM] = ["mod", "minimum", "maximum"].map((name) => new Op(name));

/** Brings indices into `[0, length)` as `mode` says. Unlike in `take`, a negative index is out of bounds. */
export function within(indices: NdArray, length: number, mode: unknown): NdArray {
  const chosen = BOUNDS[choice(mode, "mode", BOUNDS)];
  if (indices.size === 0) return indices;
  if (chosen === "wrap" && length > 0) return apply(MOD, indices, index(length));
  if (chosen === "clip" && length > 0) return apply(MINIMUM, apply(MAXIMUM, indices, index(0)), index(length - 1));
  const [low, high] = extremes(indices);
  if (low >= 0 && high < length) return indices;
  throw new RangeError(`index ${low < 0 ? low : high} is out of bounds for a length of ${length}`);
}
