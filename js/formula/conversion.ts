// Converts a formula's values to the library's arguments, and its results back.

import { asArray } from "../core/convert.js";
import { INT64, isInexact, isInteger, WEAK } from "../core/dtype.js";
import { holdsNumbers, NdArray } from "../core/ndarray.js";
import { boxed } from "../core/signature.js";
import { Complex, integer, isPlainObject } from "../core/values.js";
import { asType, chosen } from "../core/views.js";
import { slice } from "../ops/indexing/selection.js";
import { Generator } from "../random/generator.js";
import { isWhole, toFloat } from "./scalars.js";
import {
  anyLeaf,
  Callable,
  Ellipsis,
  Float,
  kindOf,
  Namespace,
  Sequence,
  SliceValue,
  toNumber,
  type Value,
} from "./values.js";

/** How Python's numbers are passed, so that the library's promotion does with them what NumPy's would. */
export interface Spelling {
  /** Pass an `int` as a bigint, which makes an integer array and can wrap. Otherwise it is passed as a number. */
  readonly intsAsBigints: boolean;
  /** Pass a whole `float` as a 0-d array, since the library would treat the number as an integer. */
  readonly floatsAsArrays: boolean;
}

export const AS_NUMBERS: Spelling = { intsAsBigints: false, floatsAsArrays: false };

const isIntegerArray = (leaf: Value): boolean => leaf instanceof NdArray && isInteger(leaf.type);

/**
 * Whether an `int` that is combined with `leaf` should be passed as a number. That includes arrays of indices and
 * counts, which are `int64` in NumPy. Ours are `int32`, and only a number keeps them from wrapping.
 */
function goesWithNumbers(leaf: Value): boolean {
  if (leaf instanceof NdArray) return isInexact(leaf.type) || holdsNumbers(leaf);
  return typeof leaf === "number" || leaf instanceof Float || leaf instanceof Complex;
}

/** The spelling for values that are about to be promoted together. */
export function spellingAmong(values: readonly Value[]): Spelling {
  return {
    intsAsBigints: !values.some((value) => anyLeaf(value, goesWithNumbers)),
    floatsAsArrays: values.some((value) => anyLeaf(value, isIntegerArray)),
  };
}

const fits64Bits = (value: bigint): boolean => value >= -(2n ** 63n) && value < 2n ** 64n;

export function toArgument(value: Value, spelling = AS_NUMBERS): unknown {
  if (value instanceof NdArray) return value;
  if (typeof value === "bigint") return spelling.intsAsBigints && fits64Bits(value) ? value : toFloat(value);
  if (value instanceof Float)
    return spelling.floatsAsArrays && Number.isInteger(value.value) ? chosen(boxed(value.value)) : value.value;
  if (value instanceof Sequence) return value.items.map((item) => toArgument(item, spelling));
  if (value instanceof SliceValue) return slice(...(value.parts.map((part) => toArgument(part)) as [number, number]));
  if (value instanceof Callable && value.traits.source !== undefined) return value.traits.source;
  if (value instanceof Callable || value instanceof Namespace || value instanceof Ellipsis)
    throw new TypeError(`${kindOf(value)} cannot be used as a value`);
  return value;
}

/** An index, a count or a bound of a slice. */
export function toInteger(value: Value, name: string): number {
  if (isWhole(value)) return toNumber(value);
  if (value instanceof NdArray && value.size === 1) return integer(value.reshape([]), name);
  throw new TypeError(`${name} must be an integer, not ${kindOf(value)}`);
}

/** No axis is as long as this, so a larger bound selects the same elements. */
const LARGEST_BOUND = 2 ** 31 - 1;

/** The start, stop and step of a slice that is used as an index. */
export function boundsOf({ parts }: SliceValue): (number | null)[] {
  return parts.map((part) =>
    part === null ? null : Math.max(-LARGEST_BOUND, Math.min(toInteger(part, "a slice's bound"), LARGEST_BOUND)),
  );
}

/** Bigints make weak integers, which would take on a narrower operand's dtype and wrap. NumPy's are plain `int64`. */
export function withStrongIntegers(array: NdArray): NdArray {
  return array.argument === (INT64 | WEAK) ? asType(array, INT64) : array;
}

/** Python's `np.asarray(value)`. */
export function toArray(value: Value): NdArray {
  return value instanceof NdArray ? value : withStrongIntegers(asArray(toArgument(value, spellingAmong([value]))));
}

/** Converts a library function's result to a formula value, or throws if it has no such form. */
export function fromResult(result: unknown): Value {
  if (result instanceof NdArray) return withStrongIntegers(result);
  if (typeof result === "number") return Number.isSafeInteger(result) ? BigInt(result) : new Float(result, true);
  // NumPy's own booleans differ from Python's: `~` negates them.
  if (typeof result === "boolean") return asArray(result);
  if (typeof result === "bigint" || result instanceof Complex || result instanceof Generator) return result;
  // A dtype's name, without the star of a weak one.
  if (typeof result === "string") return result.replace(/\*$/, "");
  if (result === undefined || result === null) return null;
  if (Array.isArray(result)) return new Sequence("tuple", result.map(fromResult));
  if (isPlainObject(result)) return new Namespace("the result", result, fromResult);
  throw new TypeError("a formula cannot use what this function gives");
}
