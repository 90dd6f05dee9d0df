// Steps that several families of functions share.

import { asArray } from "../core/convert.js";
import { inexactType, isHalf, isInexact, parseDType, workingType } from "../core/dtype.js";
import { parseAxis, range } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { convert } from "../core/step.js";
import { choice, expect, mapList } from "../core/values.js";
import { arranged, narrowed, raveled, requireDimensions, retyped, view } from "../core/views.js";

/** Row-major, column-major, or for `"A"` and `"K"` whichever is handier. */
export type Order = "C" | "F" | "A" | "K";

export function isFortran(order: unknown, array?: NdArray): boolean {
  if (order === undefined) return false;
  const chosen = choice(order, "order", ["C", "F", "A", "K"]);
  return chosen === 1 || (chosen === 2 && array !== undefined && !array.layout.dense && reversed(array).layout.dense);
}

export function reversed(array: NdArray): NdArray {
  return arranged(array, range(array.ndim).reverse());
}

/** Runs `body` on `a` converted to `dtype`, if there is one, and gives a result of that dtype. */
export function inDType(a: unknown, dtype: unknown, body: (array: NdArray) => NdArray, real = false): NdArray {
  if (dtype === undefined || dtype === null) return body(asArray(a));
  const type = parseDType(dtype);
  const result = body(retyped(convert(asArray(a), type), type));
  return real && isInexact(type) ? result : retyped(convert(result, type), type);
}

/** Runs `body` on `array` as floats, with 16-bit ones widened so that only the result is rounded to 16 bits. */
export function asFloats(array: NdArray, body: (floats: NdArray) => NdArray): NdArray {
  const result = body(convert(array, workingType(inexactType(array.type))));
  return isHalf(array.type) ? convert(result, array.type) : result;
}

/** For each number of dimensions wanted, the axes to take from an array with fewer; -1 is a new one. */
const PADDED_AXES = [
  [],
  [[-1]],
  [
    [-1, -1],
    [-1, 0],
  ],
  [
    [-1, -1, -1],
    [-1, 0, -1],
    [0, 1, -1],
  ],
];

export function padded(array: NdArray, least: number): NdArray {
  return array.ndim >= least ? view(array) : arranged(array, PADDED_AXES[least][array.ndim]);
}

/** The array flattened if there is no axis, and the axis to work along. */
export function alongAxis(a: unknown, axis: unknown): [NdArray, number] {
  const given = asArray(a);
  const array = (axis === undefined || axis === null) && given.ndim !== 1 ? raveled(given) : given;
  return [array, parseAxis(axis ?? 0, array.ndim)];
}

/** The most pieces that an array is taken apart into. */
const MOST_PIECES = 2 ** 24;

export function pieces(count: number): number[] {
  if (count > MOST_PIECES) throw new RangeError(`${count} pieces is over the limit of ${MOST_PIECES}`);
  return range(count);
}

export function listOfArrays(value: unknown, name = "arrays"): NdArray[] {
  let list: NdArray[];
  if (Array.isArray(value)) {
    list = mapList(value, (item) => asArray(item));
  } else {
    expect(typeof value === "object" && value !== null, name, "a list of arrays", value);
    const array = requireDimensions(asArray(value), 1);
    list = pieces(array.length).map((i) => arranged(narrowed(array, 0, i, 1), range(array.ndim).slice(1)));
  }
  if (list.length === 0) throw new RangeError(`${name} must hold at least one array`);
  return list;
}
